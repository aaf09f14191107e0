// The analyses that are plain tables.

import { capital, percent } from "../format.js";
import { meter, tag } from "../parts.js";
import { browse } from "./browse.js";

const descending = (rows, field) => rows.toSorted((a, b) => b[field] - a[field]);

export const rank = {
  label: "PageRank",
  title: "What is most central",
  explanation: "PageRank over the network of recorded attacks. A high score means many ties to other well-tied groups, places, targets and weapons.",
  draw: ({ ranks }) => [
    browse(descending(ranks, "score"), {
      partOf: (row) => row.kind,
      columnsFor: (rows) => [
        ["#", (row) => rows.indexOf(row) + 1, "position"],
        [capital(rows[0].kind), (row) => row.name, "name"],
        ["PageRank", (row) => meter(row.score / rows[0].score, row.score.toPrecision(3)), "gauge"],
      ],
    }),
  ],
};

const RELATIONS = { country: "Countries", city: "Cities", target: "Targets", group: "Other groups" };

export const links = {
  label: "Likely links",
  title: "Likely links",
  explanation: "Where and what each group is likely to attack next, and with whom, judged from the shape of the network. These are leads, not findings.",
  draw: (tables) => [
    browse(descending(tables.links, "score"), {
      partOf: (row) => row.relation,
      names: RELATIONS,
      columnsFor: ([{ relation }]) => [
        ["Group", (row) => row.group, "name"],
        [relation === "group" ? "With" : capital(relation), (row) => [other(row), " ", row.new && tag("New", "accent")]],
        ["Score", (row) => meter(row.score, row.score.toFixed(2)), "gauge"],
        ["Because", (row) => row.because, "words"],
      ],
    }),
  ],
};

const other = (row) => (row.relation === "city" && row.country ? `${row.other}, ${row.country}` : row.other);

export const types = {
  label: "Attack types",
  title: "Inferred attack types",
  explanation: "Stored events that were recorded without an attack type, and the type that similar events suggest. The records themselves are unchanged.",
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
