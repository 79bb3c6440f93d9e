const DOWNLOAD_START_MS = 60_000;

/** A title, made safe as the start of a file's name. */
export function fileStem(title: string): string {
  return title.replace(/[^\p{L}\p{N}._-]+/gu, '_').slice(0, 80);
}

export function download(name: string, content: string | Uint8Array | Blob, type = 'application/octet-stream'): void {
  const link = document.createElement('a');
  link.href = URL.createObjectURL(new Blob([content as BlobPart], { type }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), DOWNLOAD_START_MS);
}
