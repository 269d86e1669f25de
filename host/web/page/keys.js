// The keyboard: which keys are down, and what is printed on them.

import { guardField, textField } from "./text.js";

// The browser's name for each key, by where it is. The numbers are those of the kit's `Key`.
const KEYS = new Map();
function number(first, names) {
  names.forEach((name, index) => KEYS.set(name, first + index));
}
const each = (prefix, endings) => [...endings].map((ending) => prefix + ending);
number(4, [...each("Key", "ABCDEFGHIJKLMNOPQRSTUVWXYZ"), ...each("Digit", "1234567890")]);
number(40, "Enter Escape Backspace Tab Space Minus Equal BracketLeft BracketRight Backslash".split(" "));
number(51, "Semicolon Quote Backquote Comma Period Slash CapsLock".split(" "));
number(58, each("F", [..."123456789", "10", "11", "12"]));
number(70, "PrintScreen ScrollLock Pause Insert Home PageUp Delete End PageDown".split(" "));
number(79, [...each("Arrow", ["Right", "Left", "Down", "Up"]), "NumLock"]);
number(84, each("Numpad", ["Divide", "Multiply", "Subtract", "Add", "Enter", ..."1234567890", "Decimal"]));
number(100, ["IntlBackslash", "ContextMenu"]);
number(224, ["Left", "Right"].flatMap((side) => ["Control", "Shift", "Alt", "Meta"].map((key) => key + side)));

// People swap Caps Lock with another key in their system's settings, so these go by their meaning.
// So does a phone's Enter, which has no place.
function nameOf(event) {
  if (["Escape", "CapsLock", "Backspace"].includes(event.key)) return event.key;
  if (event.key == "Control" && event.code == "CapsLock") return "ControlLeft";
  return event.code || event.key;
}

// On Apple's keyboards, Alt is called Option and types letters. Elsewhere it makes a shortcut.
const altTypes = /Mac|iPhone|iPad/.test(navigator.platform);

function isShortcut(event) {
  if (event.getModifierState("AltGraph")) return false;
  return event.ctrlKey || event.metaKey || (event.altKey && !altTypes);
}

export function listenToKeys(stage, on, call) {
  const setLetter = (game, code, letter) => {
    if (KEYS.has(code) && [...letter].length == 1) game.set_letter(KEYS.get(code), letter);
  };
  // Only Chromium tells the layout, and not inside another site's page. Elsewhere each key's letter
  // is learnt when the key is first pressed.
  navigator.keyboard?.getLayoutMap().then(
    (layout) => call((game) => layout.forEach((letter, code) => setLetter(game, code, letter))),
    () => {},
  );

  on(stage, "keydown", (event, game) => {
    // These keys belong to an input method, as for Japanese.
    if (event.isComposing) return;
    const name = nameOf(event);
    if (!event.repeat && KEYS.has(name)) game.set_key(KEYS.get(name), true);
    if (event.target == textField) guardField(event);
    if (isShortcut(event)) return;

    const isLetter = [...event.key].length == 1;
    const isPlain = !event.shiftKey && !event.altKey && !event.getModifierState("AltGraph");
    if (isPlain) setLetter(game, event.code, event.key);
    if (event.target == textField && (isLetter || ["Dead", "Process", "Unidentified"].includes(event.key))) return;
    if (isLetter) game.type_text(event.key);
    // Any other key might scroll the page round the game, or start a search in it.
    if (!/^(F\d+|Tab|Escape)$/.test(name)) event.preventDefault();
  });
  on(stage, "keyup", (event, game) => {
    // macOS does not tell of keys that go up while Command is down.
    if (event.key == "Meta") KEYS.forEach((key) => game.set_key(key, false));
    // A key's meaning may have changed while it was down, as with Shift, so both names are released.
    for (const name of [nameOf(event), event.code]) {
      if (KEYS.has(name)) game.set_key(KEYS.get(name), false);
    }
  });
}
