// Browsers send no events for a gamepad's buttons, so the pads are read in each frame.

// For each of the kit's `Button`s, its place in a standard gamepad.
const BUTTONS = [0, 1, 2, 3, 8, 16, 9, 10, 11, 4, 5, 12, 13, 14, 15];

const TRIGGERS = [6, 7];

// For each of the game's four seats, the browser's index of the pad that has it.
const seats = [null, null, null, null];

const warnedOf = new Set();

export function pollGamepads(game) {
  const pads = usablePads();
  seats.forEach((index, seat) => {
    if (index == null || pads.has(index)) return;
    seats[seat] = null;
    game.unplug(seat);
  });
  for (const [index, pad] of pads) {
    if (!seats.includes(index) && seats.includes(null)) seats[seats.indexOf(null)] = index;
    if (seats.includes(index)) read(pad, seats.indexOf(index), game);
  }
}

// The buttons of a pad that is not "standard" come in an order that nobody knows. It is left out,
// as on the desktop.
function usablePads() {
  const pads = new Map();
  allPads().forEach((pad, index) => {
    if (pad?.mapping == "standard") {
      pads.set(index, pad);
    } else if (pad && !warnedOf.has(pad.id)) {
      warnedOf.add(pad.id);
      console.warn(`This browser does not know the buttons of the gamepad "${pad.id}", so it is not used.`);
    }
  });
  return pads;
}

function allPads() {
  try {
    return [...navigator.getGamepads()];
  } catch {
    // The page round the game does not allow them.
    return [];
  }
}

function read(pad, seat, game) {
  const sticks = [0, 1, 2, 3].map((axis) => pad.axes[axis]);
  const triggers = TRIGGERS.map((place) => pad.buttons[place]?.value);
  [...sticks, ...triggers].forEach((value, axis) => game.move_axis(seat, axis, value ?? 0));
  BUTTONS.forEach((place, button) => game.set_pad_button(seat, button, pad.buttons[place]?.pressed ?? false));
}
