// A hidden field has the focus while the game reads text. Only a field brings up a phone's keyboard,
// and only a field gets accents and the words of an input method.

export const textField = document.getElementById("text");

// The number of the kit's `Key::Backspace`.
const BACKSPACE = 42;

// The field starts with this text. A phone sends no key for Backspace but only deletes from the field,
// so there must always be something to delete.
const FILLER = " ".repeat(64);

// What the field held when the game last heard of it.
let lastValue = FILLER;

function refill() {
  lastValue = FILLER;
  textField.value = FILLER;
}

// Moves the focus between the canvas and the field, but never takes it from elsewhere.
export function setTextInput(canvas, isWanted) {
  if (isWanted && document.activeElement == canvas) {
    refill();
    textField.focus({ preventScroll: true });
  } else if (!isWanted && document.activeElement == textField) {
    canvas.focus({ preventScroll: true });
  }
}

// The game has the caret and does the editing. The field must only ever grow or shrink at its end, so
// a shortcut may not move about in it, delete from it or undo. Call this for each key that goes down.
export function guardField(event) {
  const end = textField.value.length;
  textField.setSelectionRange(end, end);
  const isUndo = (event.ctrlKey || event.metaKey) && /^[yz]$/i.test(event.key);
  if (isUndo || event.key == "Backspace") event.preventDefault();
}

export function listenToText(canvas, on) {
  // A phone's keyboard may replace a whole word. To the game, that is some Backspaces and new text.
  on(textField, "input", (event, game) => {
    const before = [...lastValue];
    const now = [...textField.value];
    let unchanged = 0;
    while (unchanged < before.length && before[unchanged] == now[unchanged]) unchanged++;
    const deleted = before.length - unchanged;
    for (let count = 0; count < deleted; count++) {
      game.set_key(BACKSPACE, true);
      game.set_key(BACKSPACE, false);
    }
    game.type_text(now.slice(unchanged).join(""));
    lastValue = textField.value;
    if (!event.isComposing && now.length < FILLER.length / 2) refill();
  });
  // An iPhone shows its keyboard only if a field gets the focus during a tap. So a tap takes the focus
  // away from the field, and gives it straight back.
  on(canvas, "touchend", () => {
    if (document.activeElement != textField) return;
    canvas.focus({ preventScroll: true });
    textField.focus({ preventScroll: true });
  });
}
