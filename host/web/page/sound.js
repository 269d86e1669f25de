// Plays the game's voices with Web Audio's own nodes, which go on playing while the page is busy.

// Past this many effects, the oldest gives way.
const MAX_EFFECTS = 64;
// How long a change of pan or of a volume setting takes, in seconds. A sudden one would click.
const GLIDE = 0.01;

// Past this many decibels, the mix is turned down, since cutting its peaks off would make it crackle.
const LIMIT = -1;
// Of each decibel past the limit, only one part in this many is left. No browser takes a higher ratio.
const RATIO = 20;

const context = new AudioContext();
const limiter = new DynamicsCompressorNode(context, { threshold: LIMIT, ratio: RATIO, knee: 0, attack: 0, release: 0.25 });
// The standard has a compressor make all sound louder by this many decibels, so that is taken off again.
const makeUp = -0.6 * LIMIT * (1 - 1 / RATIO);
limiter.connect(new GainNode(context, { gain: 10 ** (-makeUp / 20) })).connect(context.destination);
const [effectsBus, musicBus] = [0, 1].map(() => new GainNode(context));
[effectsBus, musicBus].forEach((bus) => bus.connect(limiter));

const clips = [];
const effects = new Set();
// The voices that have an id.
const held = new Map();
let hasGesture = false;
let isOver = false;

// A browser keeps the context's clock at zero until a gesture, so music waits at its start.
function follow() {
  if (isOver || document.hidden) context.suspend();
  else if (hasGesture && context.state != "running") context.resume();
}
for (const gesture of ["keydown", "pointerdown", "pointerup"]) {
  addEventListener(gesture, () => {
    hasGesture = true;
    follow();
  }, { capture: true });
}
document.addEventListener("visibilitychange", follow);

// A parameter that moves in straight lines. Not every browser can stop one where it is.
class Fader {
  constructor(parameter, value) {
    parameter.value = value;
    Object.assign(this, { parameter, from: value, to: value, start: 0, end: 0 });
  }

  // Being asked again in every frame must not slow a fade that is under way.
  moveTo(to, seconds) {
    const now = context.currentTime;
    if (to == this.to && (seconds > 0 || now >= this.end)) return;
    const left = now < this.end ? (this.end - now) / (this.end - this.start) : 0;
    const from = seconds > 0 ? this.to + (this.from - this.to) * left : to;
    Object.assign(this, { from, to, start: now, end: now + seconds });
    this.parameter.cancelScheduledValues(now).setValueAtTime(from, now).linearRampToValueAtTime(to, this.end);
  }
}

const volumes = [effectsBus, musicBus].map((bus) => new Fader(bus.gain, 1));

// The same as on the desktop: the far side gets quieter, and the near side stays.
const sidesOf = (pan) => [Math.min(1, 1 - pan), Math.min(1, 1 + pan)];

function startVoice(clip, pan, bus) {
  const source = new AudioBufferSourceNode(context, { buffer: clip.buffer, loopStart: clip.loopStart, loopEnd: clip.loopEnd });
  const [gain, split, merge] = [new GainNode(context), context.createChannelSplitter(2), context.createChannelMerger(2)];
  source.connect(gain).connect(split);
  merge.connect(bus);
  const sides = sidesOf(pan).map((level, side) => {
    const node = new GainNode(context);
    split.connect(node, side).connect(merge, 0, side);
    return new Fader(node.gain, level);
  });
  source.addEventListener("ended", () => merge.disconnect());
  source.start();
  return { source, volume: new Fader(gain.gain, 0), sides, isEnding: false };
}

// Stops the voices that have faded out. They are silent already, so this need not be prompt.
function dropEnded() {
  for (const [id, voice] of held) {
    if (voice.isEnding && context.currentTime >= voice.volume.end) {
      voice.source.stop();
      held.delete(id);
    }
  }
}

export const sound = {
  addClip(rate, samples, loopStartFrame, loopEndFrame) {
    // Browsers take only these rates, so any other is made up for by the speed.
    const sampleRate = Math.min(Math.max(rate, 8000), 96000);
    const buffer = new AudioBuffer({ numberOfChannels: 2, length: samples.length / 2, sampleRate });
    for (const side of [0, 1]) {
      const channel = buffer.getChannelData(side);
      for (let at = 0; at < channel.length; at++) channel[at] = samples[2 * at + side] / 32768;
    }
    const loopStart = loopStartFrame / sampleRate;
    const loopEnd = loopEndFrame / sampleRate;
    clips.push({ buffer, speed: rate / sampleRate, loopStart, loopEnd });
  },

  setVoice(id, clip, volume, fadeSeconds, pitch, pan, repeats, isMusic, isEnding) {
    // Effects from before the first gesture would all sound at once.
    if (id == undefined && !hasGesture && context.state != "running") return;
    let voice = held.get(id);
    if (voice?.isEnding && !isEnding && !repeats) {
      voice.source.stop();
      voice = undefined;
    }
    voice ??= startVoice(clips[clip], pan, isMusic ? musicBus : effectsBus);
    voice.isEnding = isEnding;
    voice.source.loop = repeats;
    voice.source.playbackRate.value = pitch * clips[clip].speed;
    voice.volume.moveTo(volume, fadeSeconds);
    sidesOf(pan).forEach((level, side) => voice.sides[side].moveTo(level, GLIDE));
    if (id != undefined) return void held.set(id, voice);

    effects.add(voice.source);
    voice.source.addEventListener("ended", () => effects.delete(voice.source));
    if (effects.size > MAX_EFFECTS) {
      const [oldest] = effects;
      oldest.stop();
      effects.delete(oldest);
    }
  },

  setVolumes(...levels) {
    volumes.forEach((fader, bus) => fader.moveTo(levels[bus], GLIDE));
    dropEnded();
  },

  stop() {
    isOver = true;
    follow();
  },
};
