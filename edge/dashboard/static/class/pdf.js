// Pictures as one PDF file with a page for each, ready to print. PDF holds a colour JPEG as it is.

const PAGE_WIDTH_PT = 595; // That of A4. Each page is as tall as its picture needs.

async function pageObjects(jpeg, number) {
  const picture = await createImageBitmap(new Blob([jpeg]));
  const { width, height } = picture;
  picture.close();
  const pageHeight = Math.round((PAGE_WIDTH_PT * height) / width);
  const drawing = `${PAGE_WIDTH_PT} 0 0 ${pageHeight} 0 0 cm /Sheet Do`;
  const stream = (keys, data) => [`<< ${keys} /Length ${data.length} >>\nstream\n`, data, "\nendstream"];
  const image = `/Subtype /Image /Width ${width} /Height ${height} /ColorSpace /DeviceRGB /BitsPerComponent 8`;
  const box = `/MediaBox [0 0 ${PAGE_WIDTH_PT} ${pageHeight}]`;
  const contents = `/Contents ${number + 1} 0 R /Resources << /XObject << /Sheet ${number + 2} 0 R >> >>`;
  return [
    [`<< /Type /Page /Parent 2 0 R ${box} ${contents} >>`],
    stream("", drawing),
    stream(`${image} /Filter /DCTDecode`, jpeg),
  ];
}

/** Gives the file's parts, which are ASCII text and bytes. Its objects count from 1, and refer to each other so. */
export async function pdfOf(jpegs) {
  const numbers = jpegs.map((_, page) => 3 + 3 * page);
  const kids = numbers.map((number) => `${number} 0 R`).join(" ");
  const objects = [
    ["<< /Type /Catalog /Pages 2 0 R >>"],
    [`<< /Type /Pages /Kids [${kids}] /Count ${jpegs.length} >>`],
  ];
  for (const [page, jpeg] of jpegs.entries()) objects.push(...(await pageObjects(jpeg, numbers[page])));

  const parts = ["%PDF-1.4\n"];
  const length = () => parts.reduce((sum, part) => sum + part.length, 0);
  const index = objects.map((object, place) => {
    const start = length();
    parts.push(`${place + 1} 0 obj\n`, ...object, "\nendobj\n");
    return `${String(start).padStart(10, "0")} 00000 n \n`;
  });
  const size = objects.length + 1;
  const trailer = `trailer\n<< /Size ${size} /Root 1 0 R >>\nstartxref\n${length()}\n%%EOF\n`;
  return [...parts, `xref\n0 ${size}\n0000000000 65535 f \n`, ...index, trailer];
}
