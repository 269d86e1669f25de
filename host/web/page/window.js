// The page as the game's window: its size, title, icon, cursor and fullscreen.

import { setTextInput } from "./text.js";

const canvas = document.getElementById("game");

// The canvas's exact size in the screen's own pixels, if the browser reports it. A size that is worked
// out from CSS pixels can be one off.
let exact = null;
try {
  const observer = new ResizeObserver(([entry]) => (exact = entry.devicePixelContentBoxSize[0]));
  observer.observe(canvas, { box: "device-pixel-content-box" });
} catch {
  // Safari cannot report the exact size.
}

// A width or height in the screen's pixels. The exact one is used unless it is missing or out of date.
function inScreenPixels(cssLength, exactLength) {
  const estimate = cssLength * devicePixelRatio;
  return Math.abs(estimate - exactLength) <= 1 ? exactLength : Math.round(estimate);
}

let wantsFullscreen = false;
let awaitsGesture = false;

// A browser allows fullscreen only just after a gesture, such as a click or a key. If it refuses, the
// next gesture tries again.
function enterFullscreen() {
  awaitsGesture = false;
  document.documentElement.requestFullscreen?.().catch(() => {
    awaitsGesture = wantsFullscreen && document.fullscreenEnabled;
  });
}
for (const gesture of ["keydown", "pointerup"]) {
  addEventListener(gesture, () => {
    if (awaitsGesture) enterFullscreen();
  });
}

export const pageWindow = {
  fitCanvas() {
    const box = canvas.getBoundingClientRect();
    const width = inScreenPixels(box.width, exact?.inlineSize);
    const height = inScreenPixels(box.height, exact?.blockSize);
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
