// The panel from which a player downloads their saves, and loads them again.

const element = (id) => document.getElementById(id);

// The Saves button shows again when the mouse comes this near to the top left corner, in CSS pixels.
const NEAR = 80;

// Safari keeps the storage of a frame from another site only until it quits. Every browser on an
// iPhone is Safari underneath.
function isStorageForgetful() {
  if (!navigator.vendor.startsWith("Apple")) return false;
  try {
    return top.location.origin != location.origin;
  } catch {
    // Reading `top.location` throws if that page is from another site.
    return true;
  }
}

let hasWarned = false;

// Call this whenever the game has stored something.
export function warnIfForgetful() {
  if (hasWarned || !isStorageForgetful()) return;
  hasWarned = true;
  element("saves-warning").hidden = false;
  element("saves").open = true;
}

// `saves` is the `Saves` of `host/web/src/saves.rs`. `restart` is called once a file has been loaded.
export function offerSaves(saves, restart) {
  const panel = element("saves");
  const say = (text) => (element("saves-result").textContent = text);
  showWhenWanted(panel);
  panel.ontoggle = () => {
    if (!panel.open) element("game").focus({ preventScroll: true });
  };

  element("saves-download").onclick = () => {
    try {
      const link = document.createElement("a");
      link.href = URL.createObjectURL(new Blob([saves.download()]));
      link.download = saves.file_name();
      link.click();
      say("Keep that file. Load it here to go on where you were.");
    } catch (error) {
      say(`Your saves cannot be downloaded: ${error.message}.`);
    }
  };

  const picker = element("saves-file");
  element("saves-load").onclick = () => picker.click();
  picker.onchange = async () => {
    const [file] = picker.files;
    if (!file) return;
    const bytes = new Uint8Array(await file.arrayBuffer());
    picker.value = "";
    try {
      saves.load(bytes);
      restart();
    } catch (error) {
      say(`${file.name} cannot be loaded: ${error.message}.`);
    }
  };
}

// With no game to play, the button need not keep out of the way.
export function showSavesButton() {
  element("saves").classList.add("always");
}

// The button must not lie over the game all the time. Before play begins, any move of the mouse shows
// it. Afterwards it shows only while the mouse is in its corner. On a touch screen it shows until the
// first tap, and again after a tap in its corner.
function showWhenWanted(panel) {
  let hasPlayed = false;
  const follow = (event) => {
    const isNear = event.clientX < NEAR && event.clientY < NEAR;
    panel.classList.toggle("shown", isNear || !hasPlayed);
  };
  panel.hidden = false;
  panel.classList.toggle("shown", matchMedia("(pointer: coarse)").matches);
  element("stage").addEventListener("keydown", () => {
    hasPlayed = true;
    panel.classList.remove("shown");
  });
  element("stage").addEventListener("pointerdown", () => (hasPlayed = true));
  for (const name of ["pointermove", "pointerup"]) {
    element("stage").addEventListener(name, follow);
  }
}
