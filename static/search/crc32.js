// The index uses this checksum for whole titles, hints and slugs.

const CRC_POLYNOMIAL = 0xedb88320;

/**
 * Returns the standard CRC-32 of a text's UTF-8, as Python's zlib.crc32 gives it.
 * @type {(text: string) => number}
 */
export function crc32(text) {
  let crc = 0xffffffff;
  for (const byte of new TextEncoder().encode(text)) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) {
      const isOdd = (crc & 1) === 1;
      crc >>>= 1;
      if (isOdd) crc ^= CRC_POLYNOMIAL;
    }
  }
  return ~crc >>> 0; // It is inverted, and read as unsigned.
}
