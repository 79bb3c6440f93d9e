// A PNG of a part of the page that is made of canvases, flat colours and single lines of text.
import { t } from './i18n';
import { token } from './theme';

function clipTo(context: CanvasRenderingContext2D, { x, y, width, height }: DOMRect): void {
  context.beginPath();
  context.rect(x, y, width, height);
  context.clip();
}

function paintText(context: CanvasRenderingContext2D, text: Text, style: CSSStyleDeclaration): void {
  const range = document.createRange();
  range.selectNode(text);
  const { x, y, height } = range.getBoundingClientRect();
  context.font = `${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;
  context.fillStyle = style.color;
  context.textBaseline = 'middle';
  context.fillText(text.data, x, y + height / 2);
}

function paint(context: CanvasRenderingContext2D, element: Element): void {
  if (element.matches('.visually-hidden, svg')) return;
  const style = getComputedStyle(element);
  const box = element.getBoundingClientRect();
  context.save();
  context.fillStyle = style.backgroundColor;
  context.beginPath();
  context.roundRect(box.x, box.y, box.width, box.height, parseFloat(style.borderTopLeftRadius));
  context.fill();
  context.strokeStyle = style.borderTopColor;
  if (parseFloat(style.borderLeftWidth) > 0) context.stroke();
  if (style.overflowX !== 'visible') clipTo(context, box);
  if (element instanceof HTMLCanvasElement && element.width > 0 && element.height > 0)
    context.drawImage(element, box.x, box.y, box.width, box.height);
  for (const child of element.childNodes) {
    if (child instanceof Element) paint(context, child);
    else if (child instanceof Text) paintText(context, child, style);
  }
  context.restore();
}

/** `parts` stand one below the other. */
export async function pictureOf(parts: readonly Element[]): Promise<Blob> {
  const { x, y, width } = parts[0].getBoundingClientRect();
  const height = parts[parts.length - 1].getBoundingClientRect().bottom - y;
  const scale = devicePixelRatio;
  const canvas = Object.assign(document.createElement('canvas'), { width: width * scale, height: height * scale });
  const context = canvas.getContext('2d') as CanvasRenderingContext2D;
  context.setTransform(scale, 0, 0, scale, -x * scale, -y * scale);
  context.fillStyle = token('--surface');
  context.fillRect(x, y, width, height);
  for (const part of parts) paint(context, part);
  const picture = await new Promise<Blob | null>((resolve) => canvas.toBlob(resolve));
  if (!picture) throw new Error(t('The browser could not make the picture.'));
  return picture;
}
