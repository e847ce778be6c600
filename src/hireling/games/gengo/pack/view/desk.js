// What the player can do in the room: guess, shop, eat, and answer the day's challenge.

import { button, h, number, spaced, submitted } from "/static/kit.js";

const SIGNS = {
  onigiri: "🍙",
  cup_noodles: "🍜",
  bento: "🍱",
  senbei: "🍘",
  hint_ume: "梅",
  hint_take: "竹",
  hint_matsu: "松",
};

const entry = (name, label, placeholder) =>
  h("input", { name, "aria-label": label, placeholder, required: true, lang: "ja", autocomplete: "off" });

/** What was typed stays if the move is refused, so that it can be mended. */
function moveForm(act, tool, ...controls) {
  const move = async (values, form) => {
    const typed = Object.entries(values);
    const { status } = (await act(tool, Object.fromEntries(typed.map(([name, text]) => [name, text.trim()])))) ?? {};
    if (status === "confirmed" && typed.every(([name, text]) => form.elements[name].value === text)) form.reset();
  };
  return h("form", { onsubmit: submitted(move) }, controls);
}

export function guessForm(act) {
  const fields = [
    entry("kanji", "The era's two kanji", "漢字 two kanji"),
    entry("reading", "Its reading", "よみ reading"),
  ];
  return h("section", h("h3", "Name the era"), moveForm(act, "guess_era", fields, h("button.primary", "Guess")));
}

export function shop({ money, inventory, purchases }, offers, act) {
  const offer = ({ item, price, label, satiety, stock }) => {
    const soldOut = stock != null && (purchases[item] ?? 0) >= stock;
    const use = (tool, words, props) => button(null, words, () => act(tool, { item }), props);
    return h(
      "li",
      h("i", { lang: "ja", "aria-hidden": "true" }, SIGNS[item]),
      h("span", { title: label }, label.split(" / ").at(-1), satiety > 0 && h("small", ` +${satiety}`)),
      inventory[item] > 0 &&
        use("use_item", `Eat (${inventory[item]})`, { class: "primary", "aria-label": `Eat ${spaced(item)}` }),
      use("buy_item", soldOut ? "Sold out" : `¥${number(price)}`, {
        disabled: soldOut || price > money,
        "aria-label": `Buy ${spaced(item)}`,
      }),
    );
  };
  return h("section", h("h3", "売店 Shop"), h("ul.shop", offers.map(offer)));
}

export function challenge({ on_reading, min_strokes, answers_left, answered }, act) {
  return h(
    "section",
    h("h3", "Daily challenge"),
    h(
      "p",
      "A kanji read ",
      h("b", { lang: "ja" }, on_reading),
      ` with ${min_strokes} strokes or more. Answers left: ${answers_left}. `,
      h("b", { lang: "ja" }, answered.join(" ")),
    ),
    moveForm(
      act,
      "answer_challenge",
      entry("kanji", "A kanji for the challenge", "漢字 one kanji"),
      h("button", { disabled: !answers_left }, "Answer"),
    ),
  );
}

export function hints(heard) {
  const hint = ([japanese, english]) => h("li", h("span", { lang: "ja" }, japanese), h("small", english));
  return (
    heard.length > 0 &&
    h(
      "section",
      h("h3", "Hints"),
      h(
        "ul.hints",
        heard.map((text) => hint(text.split(" / "))),
      ),
    )
  );
}
