// The camera knows which part of the map is in view, and converts the map's coordinates to the screen's.

/** @import { MapData, XY } from "./data.js" */

const MOST_ZOOM = 40;
const MOST_STRETCH = 1.8;
const MARGIN_PIXELS = 28;
// A slight zoom shows nothing new, and a deep one loses the surroundings.
const FIT = { leastZoom: 1.3, mostZoom: 4 };

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

/**
 * Returns the smallest box around some places.
 * @param {XY[]} places
 */
function boxAround(places) {
  const xs = places.map(({ x }) => x);
  const ys = places.map(({ y }) => y);
  const low = { x: Math.min(...xs), y: Math.min(...ys) };
  const high = { x: Math.max(...xs), y: Math.max(...ys) };
  const middle = { x: (low.x + high.x) / 2, y: (low.y + high.y) / 2 };
  return { low, high, middle, width: high.x - low.x, height: high.y - low.y };
}

/** It tells of every move with a `change` event. */
export class Camera extends EventTarget {
  zoom = 1;
  /** This place on the map is in the middle of the screen. */
  centre;
  /** This is the size of the screen, in pixels. */
  width = 0;
  height = 0;
  #whole;
  #leastSpan;

  /** @param {MapData} data */
  constructor(data) {
    super();
    this.#whole = boxAround(data.places);
    this.#leastSpan = data.grid / 2;
    this.centre = this.#whole.middle;
  }

  /**
   * Returns the pixels to a unit of the map. Only nearness has a meaning here, so the map may stretch a little to fill
   * its frame.
   * @type {(zoom?: number) => XY}
   */
  #scale(zoom = this.zoom) {
    const fitX = (this.width - 2 * MARGIN_PIXELS) / Math.max(this.#whole.width, this.#leastSpan);
    const fitY = (this.height - 2 * MARGIN_PIXELS) / Math.max(this.#whole.height, this.#leastSpan);
    const most = MOST_STRETCH * Math.min(fitX, fitY);
    return { x: zoom * Math.min(fitX, most), y: zoom * Math.min(fitY, most) };
  }

  /** @type {(places: XY[]) => XY[]} */
  toScreen(places) {
    const scale = this.#scale();
    return places.map(({ x, y }) => ({
      x: (x - this.centre.x) * scale.x + this.width / 2,
      y: (y - this.centre.y) * scale.y + this.height / 2,
    }));
  }

  /**
   * Without a zoom the whole map is in view, whatever the centre.
   * @type {(zoom: number, centre?: XY) => void}
   */
  moveTo(zoom, centre = this.centre) {
    const { low, high, middle } = this.#whole;
    this.zoom = clamp(zoom, 1, MOST_ZOOM);
    this.centre = this.zoom === 1 ? middle : { x: clamp(centre.x, low.x, high.x), y: clamp(centre.y, low.y, high.y) };
    this.dispatchEvent(new Event("change"));
  }

  /** @type {(pixels: XY) => void} */
  pan(pixels) {
    const scale = this.#scale();
    this.moveTo(this.zoom, { x: this.centre.x - pixels.x / scale.x, y: this.centre.y - pixels.y / scale.y });
  }

  /**
   * Zooms so that the place `fixed` on the screen stays where it is. A factor of 0 shows the whole map.
   * @type {(factor: number, fixed?: XY) => void}
   */
  zoomBy(factor, fixed = { x: this.width / 2, y: this.height / 2 }) {
    const before = this.zoom;
    this.moveTo(before * factor);
    const growth = this.zoom / before;
    this.pan({ x: (fixed.x - this.width / 2) * (1 - growth), y: (fixed.y - this.height / 2) * (1 - growth) });
  }

  /**
   * Brings all of these places into view.
   * @type {(places: XY[]) => void}
   */
  fit(places) {
    const box = boxAround(places);
    const scale = this.#scale(1);
    const zoom = Math.min(
      (this.width - 2 * MARGIN_PIXELS) / (box.width * scale.x),
      (this.height - 2 * MARGIN_PIXELS) / (box.height * scale.y),
      FIT.mostZoom,
    );
    this.moveTo(zoom < FIT.leastZoom ? 1 : zoom, box.middle);
  }
}
