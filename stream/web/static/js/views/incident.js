// One incident: its toll, why it fired, its evidence and timeline, and the analyst's verdict.

import { api } from "../api.js";
import { el, outsideLink, patch } from "../dom.js";
import {
  capital,
  clock,
  count,
  day,
  dotted,
  headline,
  moment,
  number,
  percent,
  placeName,
  toll,
} from "../format.js";
import { alertMarker, WorldMap } from "../map/map.js";
import {
  card,
  empty,
  exerciseNotice,
  incidentAddress,
  severityTag,
  standingTags,
  tag,
  tile,
} from "../parts.js";
import { isOpen, state } from "../state.js";

const POSTS_AT_FIRST = 8;

export function incidentView(id) {
  const path = `incidents/${encodeURIComponent(id)}`;
  const map = new WorldMap("Map of the incident", 3);
  const [heading, figures, left, right] = [
    el("div.incident-heading"),
    el("dl.tiles"),
    el("div.stack"),
    el("div.stack"),
  ];
  const back = el("a.back", { href: "#/" }, "‹ All incidents");
  const node = el(
    "div.page.incident",
    {},
    back,
    heading,
    figures,
    el("div.columns", {}, left, right),
  );
  const review = { verdict: null, message: "" };
  let timeline = null;
  let fetchedFor = null;
  let fetching = false;
  let allPosts = false;

  async function update() {
    const newest = state.incidents.get(id)?.id;
    if (fetching || newest === fetchedFor) return;
    fetching = true;
    try {
      timeline = (await api(path))?.timeline;
      fetchedFor = newest;
    } catch {
      return; // The banner says that the connection is lost, and the next update tries again.
    } finally {
      fetching = false;
    }
    draw();
    update(); // Another alert may have come meanwhile.
  }

  async function judge(verdict) {
    Object.assign(review, { verdict, message: "Sending…" });
    draw();
    try {
      await api(`${path}/review`, { verdict });
    } catch (error) {
      Object.assign(review, { verdict: null, message: `Not saved. ${error.message}` });
      draw();
    }
  }

  function showAllPosts() {
    allPosts = true;
    draw();
  }

  function draw() {
    if (!timeline) {
      patch(
        heading,
        empty(
          "There is no such incident",
          "The link may come from another daemon. Go back to the list.",
        ),
      );
      return;
    }
    const latest = timeline.at(-1);
    if (review.verdict && review.verdict === latest.verification) {
      Object.assign(review, { verdict: null, message: "Saved, and sent out as an update." });
    }
    const notice =
      latest.exercise &&
      exerciseNotice("This incident comes from a replay or the demo. It is not happening now.");
    patch(heading, notice, title(latest), verdictButtons(latest, review.message, judge));
    patch(figures, tiles(latest));
    patch(
      left,
      card("Why it fired", reasons(timeline)),
      evidence(timeline, allPosts, showAllPosts),
    );
    patch(right, latest.place && map.node, card("Timeline", history(timeline)));
    map.show(latest.place ? [alertMarker(latest)] : []);
  }

  return { node, title: "Incident", update };
}

function title(alert) {
  return el(
    "div.title",
    {},
    el(
      "div.tags",
      {},
      severityTag(alert.severity),
      isOpen(alert) && tag("Open", "accent"),
      standingTags(alert),
    ),
    el("h1", { dir: "auto" }, headline(alert)),
    el(
      "p.note",
      {},
      dotted(placeName(alert.place), `First reported ${moment(alert.first_seen ?? alert.time)}`),
    ),
  );
}

function verdictButtons(alert, message, judge) {
  if (alert.merged_into) {
    return el(
      "a.button",
      { href: incidentAddress(alert.merged_into) },
      "Open the incident that it joined",
    );
  }
  const button = (verdict, label) => {
    const given = alert.verification === verdict;
    const attributes = {
      "data-key": verdict,
      "aria-pressed": String(given),
      onclick: () => given || judge(verdict),
    };
    return el("button.button", attributes, given ? capital(verdict) : label);
  };
  const note = el(
    "p.note",
    { role: "status" },
    message || "Subscribers get your verdict as an update.",
  );
  return el(
    "div.verdict",
    {},
    button("confirmed", "Confirm"),
    button("dismissed", "Dismiss"),
    note,
  );
}

function tiles({ killed, wounded, confidence, witnesses }) {
  const casualties = (label, people) =>
    people == null ? tile(label, "–", "No figure yet") : tile(label, number(people), "As reported");
  return [
    casualties("Killed", killed),
    casualties("Wounded", wounded),
    tile("Confidence", confidence == null ? "–" : percent(confidence), "That it is an attack"),
    tile("Witnesses", number(witnesses ?? 0), "Independent reports"),
  ];
}

function reasons(timeline) {
  const [first, latest] = [timeline[0].reason, timeline.at(-1).reason];
  return [el("p", {}, first), latest !== first && el("p.note", {}, `Now: ${latest}`)];
}

/** Every post that any of the incident's alerts cited, oldest first. */
function evidence(timeline, all, showAll) {
  const cited = new Map(timeline.flatMap((alert) => alert.evidence).map((post) => [post.id, post]));
  const posts = [...cited.values()].sort((a, b) => Date.parse(a.time) - Date.parse(b.time));
  const shown = all ? posts : posts.slice(0, POSTS_AT_FIRST);
  const more =
    shown.length < posts.length &&
    el(
      "button.button",
      { onclick: showAll, "data-key": "more" },
      `Show all ${count(posts.length, "post")}`,
    );
  return card("Evidence", el("ol.posts", {}, shown.map(quotation)), more);
}

function quotation(post) {
  const words =
    post.text == null
      ? el(
          "p.note",
          {},
          "The text is not kept: the post was deleted, or its source allows only a link.",
        )
      : el("blockquote", { dir: "auto" }, post.text);
  const facts = el(
    "span",
    {},
    dotted(moment(post.time), post.source, `attack score ${percent(post.score)}`),
  );
  return el("li", {}, words, el("footer", {}, facts, outsideLink(post.url, "Open on")));
}

/** Newest first. An update that only added evidence is left out, unless it is the latest. */
function history(timeline) {
  const notable = (alert, index) =>
    alert.status !== "updated" ||
    alert.changes.join() !== "evidence" ||
    index === timeline.length - 1;
  const entry = (alert) =>
    el(
      "li",
      { "data-severity": alert.severity },
      el(
        "time",
        { datetime: alert.time },
        el("b", {}, `${clock(alert.time)} UTC`),
        day(alert.time),
      ),
      el("div", {}, el("b", {}, step(alert)), el("p.note", {}, whatChanged(alert))),
    );
  return el("ol.timeline", {}, timeline.filter(notable).reverse().map(entry));
}

const step = (alert) =>
  alert.changes.includes("review")
    ? `${capital(alert.verification)} by an analyst`
    : capital(alert.status);

function whatChanged(alert) {
  const words = {
    place: placeName(alert.place),
    toll: toll(alert),
    severity: alert.severity && `Rated ${alert.severity}`,
    confidence: alert.confidence != null && `${percent(alert.confidence)} confidence`,
    evidence: alert.witnesses && count(alert.witnesses, "witness", "witnesses"),
  };
  const changes = alert.status === "opened" ? Object.keys(words) : alert.changes;
  return dotted(...changes.map((change) => words[change]));
}
