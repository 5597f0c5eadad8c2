// A blocking script, so that an earlier visitor's page is never drawn. Each entry in the tab's
// history is stamped with its visit, so that Back leads to the attract screen.
(() => {
  const { visit, home } = document.currentScript.dataset;
  const page = document.documentElement;
  const isStale = () => (history.state?.visit ?? visit) !== visit && location.pathname !== home;

  function check() {
    if (!isStale()) return history.replaceState({ visit }, "");
    page.hidden = true;
    location.replace(home);
  }

  check();
  addEventListener("hashchange", check);
  // Some browsers freeze a page for the Back button whatever its headers say.
  addEventListener("pagehide", () => (page.hidden = true));
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

  if (sessionStorage.getItem("visit") !== visit) sessionStorage.clear();
  sessionStorage.setItem("visit", visit);
  if (localStorage.getItem("visit") !== visit) localStorage.clear();
  localStorage.setItem("visit", visit);
  addEventListener("storage", ({ key, newValue }) => {
    if (key !== "visit" || !newValue || newValue === visit || location.pathname === home) return;
    page.hidden = true;
    location.replace(home);
  });
})();
