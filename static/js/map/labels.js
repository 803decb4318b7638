// The topics' names stand on the map. A name that would mislead, or cover another, waits for more zoom.
import { element } from "../dom.js";
import { clamp } from "./camera.js";

/** @import { Camera } from "./camera.js" */
/** @import { Topic, XY } from "./data.js" */
/** @typedef {{left: number, top: number, right: number, bottom: number}} Box */
/** @typedef {{topic: Topic, node: HTMLElement, width: number, height: number}} Label */

const GAP_PIXELS = 4;

/** @type {(a: Box, b: Box) => boolean} */
const areApart = (a, b) =>
  Math.max(a.left - b.right, b.left - a.right, a.top - b.bottom, b.top - a.bottom) > GAP_PIXELS;

/** @type {(place: XY, box: Box) => boolean} */
const isIn = ({ x, y }, box) => x >= box.left && x <= box.right && y >= box.top && y <= box.bottom;

/**
 * Returns whether most of the dots under a box are the topic's. A label is wide, and may reach beyond its topic's
 * cluster.
 * @type {(topic: Topic, box: Box, dots: XY[]) => boolean}
 */
function isMajority(topic, box, dots) {
  let lead = 0;
  for (let point = 0; point < dots.length; point++) {
    if (isIn(dots[point], box)) lead += topic.points.has(point) ? 1 : -1;
  }
  return lead > 0;
}

/**
 * Returns a label's box on a spot, moved inside the frame.
 * @type {(label: Label, spot: XY, frame: Box) => Box}
 */
function boxAt({ width, height }, spot, frame) {
  const left = Math.round(clamp(spot.x - width / 2, frame.left, frame.right - width));
  const top = Math.round(clamp(spot.y - height / 2, frame.top, frame.bottom - height));
  return { left, top, right: left + width, bottom: top + height };
}

/**
 * A name is underlined in its topic's colour. The mark itself would pass for a paper here.
 * @type {(topic: Topic) => HTMLElement}
 */
function nameOf({ name, mark: [colour] }) {
  const node = element("span", {}, name);
  node.style.textDecorationColor = `var(--map-${colour})`;
  return node;
}

export class Labels {
  /** @type {Label[]} */
  #labels;

  /**
   * @param {HTMLElement} layer
   * @param {Topic[]} topics
   */
  constructor(layer, topics) {
    // Where two names want one place, the narrower topic says more.
    const parents = new Set(topics.map(({ parent }) => parent));
    this.#labels = topics
      .filter(({ spots }) => spots.length)
      .sort((a, b) => Number(parents.has(a.slug)) - Number(parents.has(b.slug)))
      .map((topic) => ({ topic, node: nameOf(topic), width: 0, height: 0 }));
    layer.append(...this.#labels.map(({ node }) => node));
  }

  measure() {
    for (const label of this.#labels) {
      label.width = label.node.offsetWidth;
      label.height = label.node.offsetHeight;
    }
  }

  /**
   * Puts each label on the first of its spots that will do. While a topic is chosen, only its label shows.
   * @type {(camera: Camera, dots: XY[], chosenTopic: Topic | null) => void}
   */
  place(camera, dots, chosenTopic) {
    const frame = { left: 0, top: 0, right: camera.width, bottom: camera.height };
    /** @type {Box[]} */
    const taken = [];
    for (const label of this.#labels) {
      const { topic, node } = label;
      const box = camera
        .toScreen(chosenTopic && chosenTopic !== topic ? [] : topic.spots)
        .filter((spot) => isIn(spot, frame))
        .map((spot) => boxAt(label, spot, frame))
        .find((box) => taken.every((other) => areApart(box, other)) && isMajority(topic, box, dots));
      node.style.visibility = box ? "" : "hidden";
      if (!box) continue;
      taken.push(box);
      node.style.translate = `${box.left}px ${box.top}px`;
    }
  }
}
