// Draws a room. Messages are only ever added, so a selection and a screen reader keep their place.

import { directionOf } from "../base/direction.js";
import { find, h, write } from "../base/dom.js";
import { gettext, listed, ngettext } from "../base/gettext.js";
import { minutesAndSeconds } from "./clock.js";

/**
 * @typedef {import("./room.js").Room} Room
 * @typedef {import("./room.js").Unsent} Unsent
 * @typedef {{url: string, storageKey: string, role: number, playsBoth: boolean, names: string[], optional: boolean[], mustTickGoals: boolean, minTurns: number, maxLength: number, blocksPasting: boolean, update: import("./room.js").RoomUpdate}} RoomData
 */

/** @param {string} id */
export const part = (id) => find(`#${id}`, HTMLElement);

const scroller = part("scroller");
let isFollowing = true;
part("unsent").dataset.note = gettext("Sending…");

export function scrollToEnd() {
  isFollowing = true;
  scroller.scrollTop = scroller.scrollHeight;
  part("jump").hidden = true;
}

let lastTop = 0;
scroller.addEventListener("scroll", () => {
  const isAtEnd = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < 40;
  if (isAtEnd) part("jump").hidden = true;
  if (isAtEnd || scroller.scrollTop < lastTop) isFollowing = isAtEnd;
  lastTop = scroller.scrollTop;
});
part("jump").addEventListener("click", scrollToEnd);

const resizing = new ResizeObserver(() => isFollowing && scrollToEnd());
for (const element of [scroller, ...scroller.children]) resizing.observe(element);

/**
 * @param {Room} room
 * @param {RoomData} data
 */
export function drawMessages({ messages, outbox }, data) {
  const lines = [...messages, ...outbox];
  /** @type {(line: Unsent, index: number) => HTMLElement} */
  const bubble = ({ role, text }, index) =>
    h(
      "p",
      { class: `bubble${role === data.role ? " own" : ""}${lines[index - 1]?.role === role ? "" : " first"}` },
      h("span", { class: "speaker" }, h("bdi", {}, data.names[role])),
      h("span", { class: "user-text", dir: directionOf(text) }, text),
    );
  const drawn = part("messages").childElementCount;
  part("messages").append(...messages.slice(drawn).map((line, index) => bubble(line, drawn + index)));
  part("unsent").replaceChildren(...outbox.map((line, index) => bubble(line, messages.length + index)));
  part("opening").hidden = lines.length > 0;
  if (messages.length > drawn && !isFollowing) part("jump").hidden = false;
}

/**
 * @param {Room} room
 * @param {RoomData} data
 * @param {{trouble: string, isRefused: boolean, typing: number | null, goalsOwed: number}} now
 */
export function drawStatus(room, { minTurns, playsBoth, names, optional }, { trouble, isRefused, typing, goalsOwed }) {
  const { own, others } = room;
  const { turns } = room.latest;
  const isLongEnough = turns >= minTurns;
  const mayFinish = isLongEnough && !goalsOwed;
  const present = others.filter((seat) => seat.seconds_left !== null);
  const gone = others.filter((seat) => seat.seconds_left === null);
  const agreeing = present.filter((seat) => seat.wants_to_finish);
  const awaited = present.filter((seat) => !seat.wants_to_finish);
  const quiet = present.filter((seat) => seat.state !== "active").sort((a, b) => room.secondsLeft(a) - room.secondsLeft(b))[0];
  const canSpareQuiet = Boolean(quiet) && optional[quiet.role] && present.length > 1;
  const named = (/** @type {{role: number}[]} */ seats) => ({ names: listed(seats.map(({ role }) => names[role])) });

  write(part("turns"), progress(turns, minTurns, goalsOwed));
  find("#progress", HTMLProgressElement).value = turns;
  if (gone.length && present.length) write(find(".partner h2", HTMLElement), named(present).names);
  const finish = find("#finish", HTMLButtonElement);
  finish.disabled = !mayFinish || own.wants_to_finish || room.outbox.length > 0 || isRefused;
  finish.classList.toggle("primary", mayFinish && !own.wants_to_finish);

  write(part("connection"), trouble);
  if (typing !== null) write(part("typist"), gettext("{name} is typing", { name: names[typing] }));
  if (quiet) {
    const [name, time] = [names[quiet.role], minutesAndSeconds(room.secondsLeft(quiet))];
    write(part("partner-cause"), quiet.state === "away" ? gettext("{name} has closed the page.", { name }) : gettext("{name} has gone quiet.", { name }));
    const outcome = canSpareQuiet
      ? gettext("If they are not back in {time}, the chat goes on without them.", { time })
      : gettext("If they are not back in {time}, you can move on.", { time });
    write(part("partner-outcome"), outcome);
  }
  write(part("goes-on"), ngettext("{names} has left. The chat goes on.", "{names} have left. The chat goes on.", gone.length, named(gone)));
  write(part("partner-agrees"), ngettext("{names} is ready to finish. Press Finish when you are too.", "{names} are ready to finish. Press Finish when you are too.", agreeing.length, named(agreeing)));
  write(part("awaited"), ngettext("The chat ends when {names} finishes too.", "The chat ends when {names} finish too.", awaited.length, named(awaited)));
  write(find("[data-countdown=own]", HTMLElement), minutesAndSeconds(room.secondsLeft(own)));
  const shown = {
    connection: trouble,
    idle: own.state === "idle",
    typing: present.some((seat) => seat.role === typing),
    agreed: own.wants_to_finish,
    "partner-quiet": own.state === "active" && quiet,
    "partner-promise": !canSpareQuiet,
    "partner-agrees": agreeing.length && !own.wants_to_finish,
    "goes-on": gone.length && present.length,
    "partner-left": gone.length && !present.length && !playsBoth,
  };
  // Whether they could queue again is known only once they are alone.
  if (shown["partner-left"] && part("partner-left").hidden && !isRefused) part("new-partner").dispatchEvent(new Event("left-alone"));
  for (const [id, isShown] of Object.entries(shown)) part(id).hidden = !isShown || isRefused;
  drawPromises(own.paid_if);
}

/** @type {(turns: number, minTurns: number, goalsOwed: number) => string} */
function progress(turns, minTurns, goalsOwed) {
  if (turns < minTurns) return ngettext("{done} of {count} turn", "{done} of {count} turns", minTurns, { done: turns });
  const text = goalsOwed ? ngettext("{count} goal to tick", "{count} goals to tick", goalsOwed) : gettext("finish when you like");
  const subject = ngettext("{count} turn", "{count} turns", turns);
  return gettext("{subject}: {text}", { subject, text });
}

/** @param {import("./room.js").Seat["paid_if"]} paidIf */
function drawPromises(paidIf) {
  for (const sentence of document.querySelectorAll("[data-paid-if] > [data-work]")) {
    const work = paidIf[sentence.parentElement?.dataset.paidIf ?? ""];
    sentence.toggleAttribute("hidden", work === undefined || sentence.getAttribute("data-work") !== (work ?? ""));
  }
}

/** @param {string} reason Or "" to clear it. */
export function drawRefusal(reason) {
  write(part("refusal"), reason);
  part("refusal").hidden = !reason;
}
