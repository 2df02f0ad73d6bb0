import { find, write } from "../base/dom.js";
import { gettext, ngettext } from "../base/gettext.js";
import { sentences } from "../base/wording.js";
import { chime, showInTitle } from "./attention.js";
import { everyTick, minutesAndSeconds } from "./clock.js";
import { Link } from "./link.js";

/**
 * @typedef {object} QueueUpdate
 * @property {"waiting" | "matched" | "ready" | "missed" | "chatting" | "out"} status
 * @property {string} reason
 * @property {number} waited
 * @property {number} limit
 * @property {number} seconds_to_answer
 * @property {number} chats_under_way
 * @property {number | null} usual_wait
 * @property {boolean} nobody_on_duty
 * @property {number | null} users_waiting
 * @property {number | null} seconds_on_duty
 * @property {number} seconds_to_ask
 */

const ASK_SECONDS = 5;
/** @type {Record<string, string>} */
const CALLS = { matched: gettext("Your chat can begin"), missed: gettext("You missed a match"), out: gettext("You are out of the queue") };

/** @param {string} id */
const part = (id) => find(`#${id}`, HTMLElement);

/** @type {QueueUpdate | null} */
let update = null;
let heardAt = 0;
let lastAsked = 0;
let lastHeard = 0;
let askAt = Date.now() + 1000; // The socket usually opens before then.
let isOverdue = false;

const link = new Link(part("queue").dataset.url ?? "", { onPush: () => ask("sync"), onChange: () => ask("sync") });

/** @param {"sync" | "ready"} type */
async function ask(type) {
  const number = ++lastAsked;
  askAt = Infinity;
  const answer = await link.ask({ type });
  askAt = Date.now() + link.pause(1000 * (answer?.result?.seconds_to_ask ?? ASK_SECONDS));
  if (answer && number > lastHeard) {
    lastHeard = number;
    hear(answer.result ?? { status: "out", reason: answer.error });
  }
}

/** @param {QueueUpdate} news */
function hear(news) {
  const before = update?.status;
  // Another tab has put them on duty, or in the common queue, and that has another page.
  if (news.status === "waiting" && (news.seconds_on_duty !== null) !== part("queue").hasAttribute("data-on-duty")) return location.reload();
  if (before === "chatting" || (before === "out" && news.status === "out")) return;
  [update, heardAt] = [news, Date.now()];
  if (news.status === "chatting") location.reload(); // The server leads on to the room.
  if (news.status === "waiting" && news.seconds_on_duty === null && news.waited >= news.limit && !isOverdue) {
    isOverdue = true;
    part("alternatives").dispatchEvent(new Event("overdue"));
    chime();
  }
  draw();
  if (news.status !== before && news.status in CALLS) chime();
  if (news.status !== before && news.status === "matched") part("ready").focus();
}

function draw() {
  part("connection").hidden = !link.trouble;
  write(part("connection"), link.trouble);
  part("standing").hidden = Boolean(link.refusal);
  if (link.refusal) {
    part("alternatives").hidden = true;
    return showInTitle(CALLS.out);
  }
  if (!update) return;
  const { status } = update;
  const since = (Date.now() - heardAt) / 1000;
  for (const section of document.querySelectorAll("[data-status]")) {
    section.toggleAttribute("hidden", !section.getAttribute("data-status")?.includes(status));
  }
  const offersOtherWork = isOverdue && status === "waiting";
  part("alternatives").hidden = !offersOtherWork;
  showInTitle(offersOtherWork ? gettext("The wait is over") : (CALLS[status] ?? ""));
  write(part("reason"), update.reason || gettext("You left it in another tab, or were away for too long."));
  write(part("countdown"), minutesAndSeconds(update.seconds_to_answer - since));
  if (status !== "waiting") return;
  write(part("outlook"), outlook(update));
  if (update.seconds_on_duty !== null) return write(part("clock"), gettext("On duty for {time}", { time: minutesAndSeconds(update.seconds_on_duty + since) }));
  write(part("clock"), gettext("Waited {time}", { time: minutesAndSeconds(update.waited + since) }));
  find("#waited", HTMLProgressElement).value = (update.waited + since) / update.limit;
}

/** @param {QueueUpdate} update */
function outlook({ chats_under_way: chats, usual_wait: usual, nobody_on_duty: isUnstaffed, users_waiting: users }) {
  const others = chats > 0 && ngettext("{count} chat is under way.", "{count} chats are under way.", chats);
  if (users !== null) return sentences([users ? ngettext("{count} user is waiting.", "{count} users are waiting.", users) : gettext("Nobody is waiting."), others]);
  if (isUnstaffed) return gettext("No partner is on duty at the moment. You keep your place in case one comes.");
  if (usual === null) return sentences([gettext("Your chat starts as soon as a partner is ready."), others]);
  if (usual < 60) return sentences([gettext("Recent waits took under a minute."), others]);
  return sentences([ngettext("Recent waits took about {count} minute.", "Recent waits took about {count} minutes.", Math.round(usual / 60)), others]);
}

part("ready").addEventListener("click", () => ask("ready"));
part("test-sound").addEventListener("click", () => chime());
everyTick(() => {
  if (update?.status === "chatting") return;
  link.keepConnected();
  if (Date.now() >= askAt) ask("sync");
  draw();
});
