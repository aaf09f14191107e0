// The analyses that are plain tables.

import { capital, percent } from "../format.js";
import { meter, tag } from "../parts.js";
import { browse } from "./browse.js";

const descending = (rows, field) => rows.toSorted((a, b) => b[field] - a[field]);

const KINDS = {
  group: "Groups",
  country: "Countries",
  city: "Cities",
  region: "Regions",
  target: "Targets",
  attack_type: "Attack types",
  weapon_type: "Weapons",
};

export const rank = {
  label: "PageRank",
  title: "What is most central",
  explanation:
    "PageRank over the network of recorded attacks. A high score means many ties to other well-tied groups, places, targets and weapons.",
  draw: ({ ranks }) => [
    browse(descending(ranks, "score"), {
      partOf: (row) => row.kind,
      names: KINDS,
      columnsFor: (rows) => [
        ["#", (row) => rows.indexOf(row) + 1, "position"],
        ["Name", (row) => row.name, "name"],
        ["PageRank", (row) => meter(row.score / rows[0].score, row.score.toPrecision(3)), "gauge"],
      ],
    }),
  ],
};

const RELATIONS = {
  country: "Countries",
  city: "Cities",
  target: "Targets",
  group: "Similar groups",
};

export const links = {
  label: "Links",
  title: "Likely links",
  explanation:
    "Where and what each group is likely to attack next, and which groups resemble it. These are leads, not findings.",
  draw: (tables) => [
    browse(descending(tables.links, "score"), {
      partOf: (row) => row.relation,
      names: RELATIONS,
      narrowing: ["Only new links", (row) => row.new],
      columnsFor: ([{ relation }]) => [
        ["Group", (row) => row.group, "name"],
        [
          relation === "group" ? "Resembles" : capital(relation),
          (row) => [other(row), " ", row.new && tag("New", "accent")],
        ],
        ["Score", (row) => meter(row.score, row.score.toFixed(2)), "gauge"],
        ["Chance", (row) => (row.chance == null ? "–" : percent(row.chance)), "figure"],
        ["Because", (row) => row.because, "words"],
      ],
    }),
  ],
};

const other = (row) =>
  row.relation === "city" && row.country ? `${row.other}, ${row.country}` : row.other;

export const types = {
  label: "Types",
  title: "Inferred attack types",
  explanation:
    "Stored events that were recorded without an attack type, and the type that similar events suggest. The records themselves are unchanged.",
  draw: (tables) => [
    browse(descending(tables.types, "probability"), {
      partOf: () => "all",
      columnsFor: () => [
        ["Event", (row) => row.id, "name"],
        ["Inferred type", (row) => row.attack_type],
        ["Probability", (row) => meter(row.probability, percent(row.probability)), "gauge"],
      ],
    }),
  ],
};
