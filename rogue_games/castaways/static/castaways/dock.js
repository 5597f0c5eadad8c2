import { format, h } from "../js/dom.js";
import { answer } from "./answer.js";
import { composer, fieldsOf } from "./controls.js";
import { talk } from "./talk.js";
import { listed } from "./words.js";

/** Where the viewer acts: one request at a time, left alone for as long as it is open. */
export function dock(cast, camp, table) {
  const element = h("div", { class: "cw-dock", hidden: true });
  let current = null;

  // Nothing more can be picked once the answer is on its way.
  const settle = () => (element.inert = Boolean(current) && table.hasActed(current.key));
  element.addEventListener("submit", settle);

  function act(action) {
    table.act(action, current.key);
    settle();
  }

  function fill(parts) {
    element.replaceChildren(...parts.filter(Boolean));
    element.hidden = parts.length === 0;
    element.inert = false;
  }

  function choose(kind, field, { title, confirm, back }) {
    let chosen = null;
    const onclick = () => act({ kind, [field]: chosen });
    const button = h("button", { type: "button", class: "button primary large", disabled: true, onclick });
    button.append(gettext("Tap someone by the fire"));
    camp.offer(fieldsOf(current, kind)[field].options, (name) => {
      camp.select((chosen = name));
      button.disabled = false;
      button.textContent = format(confirm, { name });
    });
    const backButton = back && h("button", { type: "button", class: "chip", onclick: back }, gettext("Keep talking"));
    fill([h("header", {}, h("h3", {}, title), backButton), button]);
  }

  const context = { cast, camp, table };
  const panels = {
    talk: () => fill(talk(current, context, panels.vote)),
    vote: () =>
      choose("vote", "target", {
        title: current.info.tied.length ? gettext("Break the tie") : gettext("Who leaves tonight?"),
        confirm: gettext("Vote out %(name)s"),
        back: fieldsOf(current, "talk") && panels.talk,
      }),
    reply: () => fill(answer(current, context)),
    chat: () => fill(answer(current, context)),
    plea() {
      const { element: form } = composer(table, current, gettext("Your plea"), { kind: "plea" });
      fill([h("h3", {}, gettext("Why should you win?")), form]);
    },
    jury_vote: () =>
      choose("jury_vote", "target", { title: gettext("Who should win?"), confirm: gettext("Crown %(name)s") }),
    weighing: () =>
      choose("weighing", "best_plea", { title: gettext("Whose plea was best?"), confirm: gettext("%(name)s’s plea") }),
  };

  function wait(busy) {
    current = null;
    camp.offer();
    const words = format(gettext("Waiting for %(names)s…"), { names: listed(busy) });
    fill(busy.length ? [h("p", { class: "muted cw-waiting" }, ...cast.marked(words))] : []);
  }

  table.on("error", settle);
  return {
    element,
    wait,
    offerSkip(label, onclick) {
      wait([]);
      fill([h("button", { type: "button", class: "button quiet", onclick }, label)]);
    },
    show({ requests, busy }) {
      if (requests.some(({ key }) => key === current?.key)) return;
      if (requests.length === 0) return wait(busy);
      current = requests[0];
      camp.offer();
      panels[current.forms[0].kind]();
    },
  };
}
