// The page as the game's window: its size, title, icon, cursor and fullscreen.

import { setTextInput } from "./text.js";

const canvas = document.getElementById("game");

// The canvas's size in the screen's own pixels, where the browser tells it. Rounding can be one off.
let exact = null;
try {
  const observer = new ResizeObserver(([entry]) => (exact = entry.devicePixelContentBoxSize[0]));
  observer.observe(canvas, { box: "device-pixel-content-box" });
} catch {
  // Safari does not.
}

let wantsFullscreen = false;
let awaitsGesture = false;

// A browser allows it only just after the player has done something.
function enterFullscreen() {
  awaitsGesture = false;
  document.documentElement.requestFullscreen?.().catch(() => (awaitsGesture = wantsFullscreen && document.fullscreenEnabled));
}
for (const gesture of ["keydown", "pointerup"]) {
  addEventListener(gesture, () => awaitsGesture && enterFullscreen());
}

export const pageWindow = {
  fitCanvas() {
    const box = canvas.getBoundingClientRect();
    const pixels = (size, told) => (Math.abs(size * devicePixelRatio - told) <= 1 ? told : Math.round(size * devicePixelRatio));
    const [width, height] = [pixels(box.width, exact?.inlineSize), pixels(box.height, exact?.blockSize)];
    // Setting a size clears the canvas, even if it is the same.
    if (canvas.width != width || canvas.height != height) Object.assign(canvas, { width, height });
  },

  setWindow(title, hasCursor, readsText) {
    if (document.title != title) document.title = title;
    canvas.style.cursor = hasCursor ? "" : "none";
    setTextInput(canvas, readsText);
  },

  setFullscreen(isOn) {
    wantsFullscreen = isOn;
    awaitsGesture = false;
    if (isOn) enterFullscreen();
    else if (document.fullscreenElement) document.exitFullscreen();
  },

  setIcon(rgba, width) {
    const image = new ImageData(new Uint8ClampedArray(rgba), width);
    const icon = Object.assign(document.createElement("canvas"), { width, height: image.height });
    icon.getContext("2d").putImageData(image, 0, 0);
    document.querySelector("link[rel=icon]").href = icon.toDataURL();
  },
};
