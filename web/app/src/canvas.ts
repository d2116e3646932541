export type Pen = CanvasRenderingContext2D;

export const FONT = "system-ui, 'Segoe UI', Roboto, sans-serif";
/** Beyond this, more pixels cost frames and show nothing. */
const MAX_PIXEL_RATIO = 2;

export function penOf(canvas: HTMLCanvasElement, settings?: CanvasRenderingContext2DSettings): Pen {
  const pen = canvas.getContext("2d", settings);
  if (!pen) throw new Error("this browser cannot draw on a canvas");
  return pen;
}

export function newPen(
  width: number,
  height: number,
  settings?: CanvasRenderingContext2DSettings,
): Pen {
  return penOf(Object.assign(document.createElement("canvas"), { width, height }), settings);
}

/** Gives the canvas a pixel for each of the screen's, and makes the pen draw in CSS pixels. */
export function fitToScreen(pen: Pen): { width: number; height: number; ratio: number } {
  const { canvas } = pen;
  const ratio = Math.min(devicePixelRatio, MAX_PIXEL_RATIO);
  const { clientWidth: width, clientHeight: height } = canvas;
  if (canvas.width !== Math.round(width * ratio)) canvas.width = Math.round(width * ratio);
  if (canvas.height !== Math.round(height * ratio)) canvas.height = Math.round(height * ratio);
  pen.setTransform(ratio, 0, 0, ratio, 0, 0);
  pen.imageSmoothingEnabled = false;
  return { width, height, ratio };
}

/** Draws now and on every frame, until the function that it returns is called. */
export function onEveryFrame(draw: () => void): () => void {
  let frame = 0;
  const step = () => {
    frame = requestAnimationFrame(step);
    draw();
  };
  step();
  return () => cancelAnimationFrame(frame);
}

/** Centred text with a dark edge, readable on any ground. */
export function label(pen: Pen, text: string, x: number, y: number, colour: string, size = 12) {
  pen.font = `600 ${size}px ${FONT}`;
  pen.textAlign = "center";
  pen.textBaseline = "alphabetic";
  pen.lineJoin = "round";
  pen.lineWidth = Math.max(3, size / 4.5);
  pen.strokeStyle = "#17131fe6";
  pen.strokeText(text, x, y);
  pen.fillStyle = colour;
  pen.fillText(text, x, y);
}

export function disc(pen: Pen, x: number, y: number, radius: number, colour: string): void {
  pen.beginPath();
  pen.arc(x, y, Math.max(radius, 0), 0, 2 * Math.PI);
  pen.fillStyle = colour;
  pen.fill();
}

/** The same number for the same text, to pick a colour or a look that every viewer agrees on. */
export function seedOf(text: string): number {
  let seed = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) {
    seed = Math.imul(seed ^ text.charCodeAt(index), 0x01000193);
  }
  return (Math.imul(seed ^ (seed >>> 15), 0x2c1b3c6d) >>> 8) & 0xffffff;
}
