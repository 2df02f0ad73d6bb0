import { find, pageData } from "../base/dom.js";
import { chime, showInTitle } from "./attention.js";
import { everyTick } from "./clock.js";
import { Composer } from "./composer.js";
import { Link } from "./link.js";
import { Room } from "./room.js";
import { drawMessages, drawRefusal, drawStatus, part, scrollToEnd } from "./room-view.js";

const TYPING_EVERY_MS = 3000;
const TYPING_SHOWN_MS = 4500;
/** Typing counts as being there. The server need hear of it only when the deadline is this near. */
const STAY_WITHIN_SECONDS = 45;

/** @type {import("./room-view.js").RoomData} */
const data = pageData("room-data");
const isNarrow = matchMedia("(max-width: 52rem)");

let typingSentAt = 0;
let partnerTypesUntil = 0;
let seen = data.update.last_number;
let call = "";
let isOver = false;

const link = new Link(data.url, {
  onChange: () => room.sync(),
  onPush(news) {
    if ("revision" in news) room.hear(news);
    else if (news.typing === 1 - data.role) partnerTypesUntil = Date.now() + TYPING_SHOWN_MS;
    refresh();
  },
});

const room = new Room(link, data.role, data.update, {
  onChange() {
    if (room.messages.slice(part("messages").childElementCount).some((line) => line.role !== data.role)) {
      partnerTypesUntil = 0;
    }
    drawMessages(room, data);
    keepUnsent();
    refresh();
  },
  onRefusal(reason, unsent) {
    drawRefusal(reason);
    if (!unsent.length) return;
    const texts = [...unsent.map(({ text }) => text), composer.text];
    composer.fill(texts.filter(Boolean).join("\n"), unsent[0].role);
    this.onChange();
  },
});

const composer = new Composer(data, {
  onRefusal: drawRefusal,
  onSend(text, role) {
    drawRefusal("");
    typingSentAt = 0;
    room.say(text, role);
    scrollToEnd();
  },
  onInput() {
    keepUnsent();
    if (Date.now() - typingSentAt < TYPING_EVERY_MS) return;
    typingSentAt = Date.now();
    if (!data.playsBoth) room.act({ type: "typing" });
    if (room.own.state === "idle" || room.secondsLeft(room.own) < STAY_WITHIN_SECONDS) room.act({ type: "stay" });
  },
});

function keepUnsent() {
  if (isOver) return;
  if (!composer.text && !room.outbox.length) return localStorage.removeItem(data.storageKey);
  localStorage.setItem(data.storageKey, JSON.stringify({ text: composer.text, role: composer.role, outbox: room.outbox }));
}

function restoreUnsent() {
  const kept = JSON.parse(localStorage.getItem(data.storageKey) ?? "{}");
  room.outbox = kept.outbox ?? [];
  const last = room.outbox.at(-1) ?? room.messages.at(-1);
  composer.fill(kept.text ?? "", kept.role ?? (last ? 1 - last.role : data.role));
  room.hear(data.update);
}

function refresh() {
  if (isOver) return;
  if (room.own.seconds_left === null || room.own.plays_both !== data.playsBoth) {
    isOver = true;
    if (room.own.seconds_left === null) localStorage.removeItem(data.storageKey);
    return location.reload(); // The same address now has the next page.
  }
  drawStatus(room, data, { trouble: link.trouble, isPartnerTyping: Date.now() < partnerTypesUntil });
  callIfNeeded();
}

function callIfNeeded() {
  if (!document.hidden) seen = room.messages.length;
  const unread = room.messages.length - seen;
  const calls = [
    room.own.state === "idle" && "Are you still there?",
    document.hidden && !part("partner-left").hidden && "Your partner has left",
    document.hidden && !part("partner-agrees").hidden && "Your partner is ready to finish",
    unread > 0 && `${unread} new message${unread > 1 ? "s" : ""}`,
  ];
  const before = call;
  call = calls.find(Boolean) || "";
  showInTitle(call);
  if (call && call !== before) chime(room.own.state === "idle" ? undefined : [880]);
}

part("stay").addEventListener("click", () => room.act({ type: "stay" }));
part("finish").addEventListener("click", () => room.act({ type: "finish", agree: !room.own.wants_to_finish }));

// On a phone the scenario folds away to make room for the keyboard.
const briefing = find("#briefing", HTMLDetailsElement);
briefing.open = !isNarrow.matches || !data.update.last_number;
isNarrow.addEventListener("change", () => (briefing.open = !isNarrow.matches));
part("box").addEventListener("focus", () => isNarrow.matches && (briefing.open = false));
if (!isNarrow.matches) part("box").focus();

restoreUnsent();
everyTick(() => {
  if (isOver) return;
  link.keepConnected();
  room.tick();
  refresh();
});
