// Gengo: the room, in which a person can do all that the rules allow.

import { button, h, meter, number, render } from "/static/kit.js";
import { challenge, guessForm, hints, shop } from "./desk.js";
import { guesses, wall } from "./wall.js";

export default function mount(root, { act }) {
  return {
    update(moment) {
      const { state, playable, scenery } = moment;
      if (!state.challenge) return;
      // One disabled fieldset turns every control off while the game is not a person's to play.
      const room = h(
        "fieldset.room",
        { disabled: !playable || state.status !== "playing" },
        h(".column", wall(state), guessForm(act), guesses(moment)),
        h(".column", shop(state, scenery.shop?.items ?? [], act), challenge(state.challenge, act), hints(state.hints)),
      );
      render(root, h(".gengo", vitals(state, playable, act), h(".inside", { tabindex: 0 }, room), lastWord(moment)));
    },
  };
}

function vitals({ day, money, satiety, status }, playable, act) {
  return h(
    "header",
    h("b", `Day ${day}`),
    h("b", `¥${number(money)}`),
    h(".satiety", "Satiety", meter(satiety / 100, "Satiety", satiety > 20 ? "#8fc46a" : "#ef5f52"), h("b", satiety)),
    playable && status === "playing" && button(null, "寝る End the day", () => act("end_day")),
  );
}

/** What the game, or the gate, said to the last move. */
function lastWord({ moves, outcomeOf }) {
  const outcome = moves.length > 0 && outcomeOf(moves.at(-1));
  const text = outcome?.result?.message ?? outcome?.message;
  return h(
    "footer",
    { role: "status", class: text && outcome.status !== "confirmed" && "refused" },
    text?.replace(/^Error executing tool \w+: /, ""),
  );
}
