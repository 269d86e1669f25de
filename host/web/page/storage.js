// Bytes in the browser's local storage, which holds only text. Each function throws if storage is
// denied or full.

import { warnIfForgetful } from "./saves.js";

export const storage = {
  read(key) {
    const text = localStorage.getItem(key);
    if (text == null) return undefined;
    return Uint8Array.from(text, (letter) => letter.charCodeAt(0));
  },

  write(key, bytes) {
    const letters = Array.from(bytes, (byte) => String.fromCharCode(byte));
    localStorage.setItem(key, letters.join(""));
    warnIfForgetful();
  },

  remove(key) {
    localStorage.removeItem(key);
  },

  keys() {
    return Object.keys(localStorage);
  },
};
