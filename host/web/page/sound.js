// Plays the game's voices with Web Audio's own nodes, which go on playing while the page is busy.

// Past this many effects, the oldest is stopped.
const MAX_EFFECTS = 64;
// How long a change of pan or of a volume setting takes, in seconds. A sudden one would click.
const GLIDE = 0.01;
// Dividing by this brings a clip's 16-bit samples into the range from -1 to 1.
const FULL_SCALE = 32768;

// Past this many decibels, the mix is turned down, since cutting its peaks off would make it crackle.
const LIMIT = -1;
// The compression ratio: 20 decibels past the limit become 1. No browser takes a higher ratio.
const RATIO = 20;

const context = new AudioContext();
const limiter = new DynamicsCompressorNode(context, {
  threshold: LIMIT,
  ratio: RATIO,
  knee: 0,
  attack: 0,
  release: 0.25,
});
// Web Audio's compressor always adds a make-up gain of this many decibels. A second node takes it off.
const makeUp = -0.6 * LIMIT * (1 - 1 / RATIO);
const undoMakeUp = new GainNode(context, { gain: 10 ** (-makeUp / 20) });
limiter.connect(undoMakeUp).connect(context.destination);

const effectsBus = new GainNode(context);
const musicBus = new GainNode(context);
effectsBus.connect(limiter);
musicBus.connect(limiter);

const clips = [];
const effects = new Set();
// The voices that have an id.
const held = new Map();
let hasGesture = false;
let isOver = false;

// A browser allows sound only after a gesture, such as a click or a key. Until then the context's clock
// stays at zero, so music waits at its start.
function suspendOrResume() {
  if (isOver || document.hidden) context.suspend();
  else if (hasGesture && context.state != "running") context.resume();
}
for (const gesture of ["keydown", "pointerdown", "pointerup"]) {
  addEventListener(gesture, () => {
    hasGesture = true;
    suspendOrResume();
  }, { capture: true });
}
document.addEventListener("visibilitychange", suspendOrResume);

// Fades an `AudioParam` in a straight line. It keeps track of the fade itself, since not every browser
// can stop a fade at its present value.
class Fader {
  constructor(parameter, value) {
    parameter.value = value;
    Object.assign(this, { parameter, from: value, to: value, start: 0, end: 0 });
  }

  moveTo(to, seconds) {
    const now = context.currentTime;
    // The game asks again in every frame, which must not restart a fade that is under way. Only a
    // fade of no length cuts that one short.
    const cutsFadeShort = seconds == 0 && now < this.end;
    if (to == this.to && !cutsFadeShort) return;
    const from = seconds > 0 ? this.valueAt(now) : to;
    Object.assign(this, { from, to, start: now, end: now + seconds });
    this.parameter.cancelScheduledValues(now);
    this.parameter.setValueAtTime(from, now);
    this.parameter.linearRampToValueAtTime(to, this.end);
  }

  valueAt(time) {
    if (time >= this.end) return this.to;
    const fractionLeft = (this.end - time) / (this.end - this.start);
    return this.to + (this.from - this.to) * fractionLeft;
  }
}

const effectsVolume = new Fader(effectsBus.gain, 1);
const musicVolume = new Fader(musicBus.gain, 1);

// The left and right gains for a pan. As on the desktop, only the far side gets quieter.
const sidesOf = (pan) => [Math.min(1, 1 - pan), Math.min(1, 1 + pan)];

// The sound goes through the voice's volume, is split to give each side its own gain, and joins `bus`.
function startVoice(clip, pan, bus) {
  const { buffer, loopStart, loopEnd } = clip;
  const source = new AudioBufferSourceNode(context, { buffer, loopStart, loopEnd });
  const gain = new GainNode(context);
  const split = context.createChannelSplitter(2);
  const merge = context.createChannelMerger(2);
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
    // Browsers take only rates in this range. A clip outside it is played faster or slower to match.
    const sampleRate = Math.min(Math.max(rate, 8000), 96000);
    const buffer = new AudioBuffer({ numberOfChannels: 2, length: samples.length / 2, sampleRate });
    for (const side of [0, 1]) {
      const channel = buffer.getChannelData(side);
      for (let at = 0; at < channel.length; at++) channel[at] = samples[2 * at + side] / FULL_SCALE;
    }
    const loopStart = loopStartFrame / sampleRate;
    const loopEnd = loopEndFrame / sampleRate;
    clips.push({ buffer, speed: rate / sampleRate, loopStart, loopEnd });
  },

  setVoice(id, clip, volume, fadeSeconds, pitch, pan, repeats, isMusic, isEnding) {
    const isEffect = id == undefined;
    // Effects from before the first gesture are dropped, or they would all sound at once when it came.
    if (isEffect && !hasGesture && context.state != "running") return;
    let voice = held.get(id);
    // A voice that is wanted again while it fades out starts anew, unless it is a loop.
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
    if (!isEffect) {
      held.set(id, voice);
      return;
    }

    effects.add(voice.source);
    voice.source.addEventListener("ended", () => effects.delete(voice.source));
    if (effects.size > MAX_EFFECTS) {
      const [oldest] = effects;
      oldest.stop();
      effects.delete(oldest);
    }
  },

  // The game calls this in every frame, so it is also where ended voices are dropped.
  setVolumes(effectsLevel, musicLevel) {
    effectsVolume.moveTo(effectsLevel, GLIDE);
    musicVolume.moveTo(musicLevel, GLIDE);
    dropEnded();
  },

  stop() {
    isOver = true;
    suspendOrResume();
  },
};
