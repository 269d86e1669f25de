// Browsers send no events for a gamepad's buttons, so the pads are read in each frame.

// For each of the kit's `Button`s, its index in the `buttons` of a browser's "standard" gamepad.
const BUTTONS = [0, 1, 2, 3, 8, 16, 9, 10, 11, 4, 5, 12, 13, 14, 15];

// A browser counts the triggers as buttons, with these indices. To the kit they are axes.
const TRIGGERS = [6, 7];

// The game knows a pad by its seat, from 0 to 3. Each seat holds the browser's index of its pad.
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
    const freeSeat = seats.indexOf(null);
    if (!seats.includes(index) && freeSeat != -1) seats[freeSeat] = index;
    const seat = seats.indexOf(index);
    if (seat != -1) read(pad, seat, game);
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
    // The game is in a frame, and the page round it does not allow gamepads.
    return [];
  }
}

function read(pad, seat, game) {
  const sticks = [0, 1, 2, 3].map((axis) => pad.axes[axis]);
  const triggers = TRIGGERS.map((place) => pad.buttons[place]?.value);
  [...sticks, ...triggers].forEach((value, axis) => game.move_axis(seat, axis, value ?? 0));
  BUTTONS.forEach((place, button) => {
    const isDown = pad.buttons[place]?.pressed ?? false;
    game.set_pad_button(seat, button, isDown);
  });
}
