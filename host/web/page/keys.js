// The keyboard: which keys are down, and what is printed on them.

import { guardField, textField } from "./text.js";

// From an event's `code`, which names a key by its position, to the number of the kit's `Key`.
const KEYS = new Map();

// Gives these keys consecutive numbers, starting at `first`.
function number(first, names) {
  names.forEach((name, index) => KEYS.set(name, first + index));
}

// For example, `each("Key", "AB")` is `["KeyA", "KeyB"]`.
const each = (prefix, endings) => [...endings].map((ending) => prefix + ending);

number(4, [...each("Key", "ABCDEFGHIJKLMNOPQRSTUVWXYZ"), ...each("Digit", "1234567890")]);
number(40, "Enter Escape Backspace Tab Space Minus Equal BracketLeft BracketRight Backslash".split(" "));
number(51, "Semicolon Quote Backquote Comma Period Slash CapsLock".split(" "));
number(58, each("F", [..."123456789", "10", "11", "12"]));
number(70, "PrintScreen ScrollLock Pause Insert Home PageUp Delete End PageDown".split(" "));
number(79, [...each("Arrow", ["Right", "Left", "Down", "Up"]), "NumLock"]);
number(84, each("Numpad", ["Divide", "Multiply", "Subtract", "Add", "Enter"]));
number(89, each("Numpad", [..."1234567890", "Decimal"]));
number(100, ["IntlBackslash", "ContextMenu"]);
number(224, ["ControlLeft", "ShiftLeft", "AltLeft", "MetaLeft"]);
number(228, ["ControlRight", "ShiftRight", "AltRight", "MetaRight"]);

// A key's name in `KEYS`. Most keys are known by their position, `event.code`. But people swap Caps
// Lock with Escape, Backspace or Ctrl in their system's settings, so those are known by their meaning,
// `event.key`. So is a phone's Enter, which has no `code`.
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
    // While the hidden field has the focus, typing reaches the game through `text.js` instead.
    const mayType = isLetter || ["Dead", "Process", "Unidentified"].includes(event.key);
    if (event.target == textField && mayType) return;
    if (isLetter) game.type_text(event.key);
    // The browser keeps the F keys, Tab and Escape. Any other key is kept from it, since it might
    // scroll the page round the game, or start a search there.
    const isForBrowser = /^(F\d+|Tab|Escape)$/.test(name);
    if (!isForBrowser) event.preventDefault();
  });
  on(stage, "keyup", (event, game) => {
    // macOS sends no `keyup` for other keys while Command is down, so all are released with Command.
    if (event.key == "Meta") KEYS.forEach((key) => game.set_key(key, false));
    // A key's meaning may have changed while it was down, as with Shift, so both names are released.
    for (const name of [nameOf(event), event.code]) {
      if (KEYS.has(name)) game.set_key(KEYS.get(name), false);
    }
  });
}
