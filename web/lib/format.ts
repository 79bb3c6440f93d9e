// Numbers for people. They read the same in every language, and as they do in the terminal.
import { t } from './i18n';

const GROUPED = [0, 1, 2, 3].map((digits) => new Intl.NumberFormat('en-US', { maximumFractionDigits: digits }));

/** "1,234,567", with at most three decimals. */
export function formatCount(value: number, decimals = 0): string {
  return GROUPED[Math.min(decimals, 3)].format(value);
}

function threeFigures(value: number): string {
  const size = Math.abs(value);
  return formatCount(value, size >= 100 ? 0 : size >= 10 ? 1 : 2);
}

/** "65,536", "2.1M", "68.7G" */
export function formatLarge(value: number): string {
  const power = Math.min(4, Math.floor(Math.log10(value) / 3));
  return power >= 2 ? `${threeFigures(value / 1000 ** power)}${'MGT'[power - 2]}` : formatCount(value);
}

export function formatCycles(cycles: number): string {
  if (cycles === 1) return t('1 cycle');
  return t('{count} cycles', { count: formatCount(cycles, Math.abs(cycles) < 100 ? 1 : 0) });
}

export function formatBlocks(blocks: number): string {
  return blocks === 1 ? t('1 block') : t('{count} blocks', { count: formatCount(blocks) });
}

/** "850 ns", "12.4 µs", "3.21 ms" */
export function formatMicroseconds(microseconds: number): string {
  const size = Math.abs(microseconds);
  if (size >= 1e6) return `${threeFigures(microseconds / 1e6)} s`;
  if (size >= 1e3) return `${threeFigures(microseconds / 1e3)} ms`;
  return size >= 1 ? `${threeFigures(microseconds)} µs` : `${threeFigures(microseconds * 1e3)} ns`;
}

/** "1,800 cycles · 1 µs", or the cycles alone where the clock is not known. */
export function formatDuration(cycles: number, mhz?: number): string {
  return mhz ? `${formatCycles(cycles)} · ${formatMicroseconds(cycles / mhz)}` : formatCycles(cycles);
}

/** "512 B", "1.5 KiB", "6 GiB" */
export function formatBytes(bytes: number): string {
  const units = ['B', 'KiB', 'MiB', 'GiB', 'TiB'];
  const power = Math.min(units.length - 1, Math.floor(Math.log2(Math.max(1, Math.abs(bytes))) / 10));
  return `${formatCount(bytes / 1024 ** power, 1)} ${units[power]}`;
}

/** 0.253 is "25%", and 0.025 is "2.5%". */
export function formatPercent(share: number): string {
  if (share > 0 && share < 0.0005) return '<0.1%';
  return `${formatCount(share * 100, Math.abs(share) < 0.1 ? 1 : 0)}%`;
}

export function formatAddress(address: number): string {
  return `0x${address.toString(16)}`;
}

/** "core 0 · MTE2", or just "AIC 3" where the core's name already holds the lane's. */
export function formatLane(core: string, lane: string): string {
  return core.includes(lane) ? core : [core, lane].filter(Boolean).join(' · ');
}

/** By transfers and by scalar stores. */
export function bytesWritten(work: { gm_write_bytes?: number; gm_scalar_write_bytes?: number } = {}): number {
  return (work.gm_write_bytes ?? 0) + (work.gm_scalar_write_bytes ?? 0);
}
