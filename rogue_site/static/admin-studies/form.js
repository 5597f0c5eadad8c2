// Shows the settings and measures of the game that is chosen, or that the TOML names.
const form = document.querySelector(".study-form");
const references = [...form.querySelectorAll(".reference")];

function show() {
  const { game, plan } = form.elements;
  const chosen = game?.value ?? plan.value.match(/^\s*game\s*=\s*["'](\w+)/m)?.[1];
  const isKnown = references.some((each) => each.dataset.game === chosen);
  for (const each of references) each.hidden = isKnown && each.dataset.game !== chosen;
}

form.addEventListener("input", show);
show();
