// Calling a worker back from another tab, by a sound and by this tab's title.

const TITLE = document.title;

/** @type {AudioContext | undefined} */
let audio;

function wakeAudio() {
  audio ??= new AudioContext();
  audio.resume();
  return audio;
}

// Some browsers allow sound only if it was set up during a click or a key press.
addEventListener("pointerup", wakeAudio, { once: true });
addEventListener("keydown", wakeAudio, { once: true });

/** @param {number[]} pitches In hertz. */
export function chime(pitches = [660, 880, 1320]) {
  const context = wakeAudio();
  pitches.forEach((frequency, index) => {
    const start = context.currentTime + index * 0.16;
    const tone = new OscillatorNode(context, { frequency });
    const volume = new GainNode(context);
    volume.gain.setValueAtTime(0.25, start).exponentialRampToValueAtTime(0.001, start + 0.5);
    tone.connect(volume).connect(context.destination);
    tone.start(start);
    tone.stop(start + 0.5);
  });
}

/** @param {string} call What the tab should say, or "" for its own title. */
export function showInTitle(call) {
  const title = call ? `🔔 ${call}` : TITLE;
  if (document.title !== title) document.title = title;
}
