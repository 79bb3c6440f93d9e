// Timelines of a known shape, and pointing at them.
const PIPES = [
  { tid: 'MTE2', name: 'MOV_OUT_TO_UB', offset: 0, cycles: 400, addr: '0x100' },
  { tid: 'VECTOR', name: 'VADD', offset: 400, cycles: 200, addr: '0x104' },
  { tid: 'MTE3', name: 'MOV_UB_TO_OUT', offset: 600, cycles: 400, addr: '0x108' },
];

// A trace in the vendor simulator's form. Every 1,000 cycles each core loads, adds and stores in turn.
export function regularTrace({ cores, turns }) {
  const events = [];
  for (let core = 0; core < cores; core++)
    for (let turn = 0; turn < turns; turn++)
      for (const { tid, name, offset, cycles, addr } of PIPES) {
        // The vendor's durations are one too long.
        const [ts, dur] = [turn * 1000 + offset, cycles + 1];
        events.push(JSON.stringify({ ph: 'X', name, pid: `core${core}`, tid, ts, dur, args: { addr } }));
      }
  return `{"traceEvents":[\n${events.join(',\n')}]}`;
}

export async function shownWindow(page) {
  return (await page.locator('.timeline-scale').first().getAttribute('data-window')).split(',').map(Number);
}

// Where a time is on the first lane of that name, in the window's coordinates.
export async function pointAt(page, lane, cycles) {
  const name = page.locator('.timeline-name.lane', { hasText: lane }).first();
  const [row, scale] = [await name.boundingBox(), await page.locator('.timeline-scale').first().boundingBox()];
  const [from, to] = await shownWindow(page);
  return [scale.x + ((cycles - from) / (to - from)) * scale.width, row.y + row.height / 2];
}
