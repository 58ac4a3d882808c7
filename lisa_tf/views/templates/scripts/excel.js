// Writes an Excel workbook, which is a zip archive of XML files (ECMA-376). The page has its own
// small writer because it must work with no server, and may load no library from another site.
// Text goes into cells of the type "inlineStr", which a spreadsheet never takes for a formula.
"use strict";

const EXCEL_CELL_LIMIT = 32767; // Characters.
const EXCEL_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml";
const OPEN_XML = "http://schemas.openxmlformats.org";
const SPREADSHEET_XML = `xmlns="${OPEN_XML}/spreadsheetml/2006/main"`;

/** Returns a Blob. `lines` are arrays of cells, of which the first is the header. */
async function toExcel(lines) {
  const relationships = (...targets) => {
    const entries = targets.map(([type, target], n) => {
      const kind = `${OPEN_XML}/officeDocument/2006/relationships/${type}`;
      return `<Relationship Id="rId${n + 1}" Type="${kind}" Target="${target}"/>`;
    });
    const namespace = `${OPEN_XML}/package/2006/relationships`;
    return `<Relationships xmlns="${namespace}">${entries.join("")}</Relationships>`;
  };
  const files = {
    "[Content_Types].xml": `<Types xmlns="${OPEN_XML}/package/2006/content-types">
      <Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
      <Default Extension="xml" ContentType="application/xml"/>
      <Override PartName="/xl/workbook.xml" ContentType="${EXCEL_TYPE}.sheet.main+xml"/>
      <Override PartName="/xl/worksheets/sheet1.xml" ContentType="${EXCEL_TYPE}.worksheet+xml"/>
      <Override PartName="/xl/styles.xml" ContentType="${EXCEL_TYPE}.styles+xml"/></Types>`,
    "_rels/.rels": relationships(["officeDocument", "xl/workbook.xml"]),
    "xl/_rels/workbook.xml.rels": relationships(
      ["worksheet", "worksheets/sheet1.xml"],
      ["styles", "styles.xml"],
    ),
    "xl/workbook.xml": `<workbook ${SPREADSHEET_XML} xmlns:r="${OPEN_XML}/officeDocument/2006/relationships">
      <bookViews><workbookView/></bookViews>
      <sheets><sheet name="events" sheetId="1" r:id="rId1"/></sheets></workbook>`,
    // Style 0 is plain, and style 1 is bold.
    "xl/styles.xml": `<styleSheet ${SPREADSHEET_XML}>
      <fonts count="2"><font><sz val="11"/><name val="Calibri"/></font>
        <font><b/><sz val="11"/><name val="Calibri"/></font></fonts>
      <fills count="2"><fill><patternFill patternType="none"/></fill>
        <fill><patternFill patternType="gray125"/></fill></fills>
      <borders count="1"><border/></borders>
      <cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>
      <cellXfs count="2"><xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>
        <xf numFmtId="0" fontId="1" fillId="0" borderId="0" xfId="0" applyFont="1"/></cellXfs>
      <cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>`,
    "xl/worksheets/sheet1.xml": excelSheet(lines),
  };
  const declaration = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n';
  const entries = Object.entries(files).map(([name, xml]) => [name, declaration + xml]);
  return new Blob(await zip(entries), {type: `${EXCEL_TYPE}.sheet`});
}

function excelSheet(lines) {
  const letters = lines[0].map((_, place) => columnLetters(place));
  const widths = lines[0].map((name, place) => {
    const longest = Math.max(...lines.slice(0, 200).map(cells => String(cells[place] ?? "").length));
    const width = Math.min(Math.max(longest, name.length + 2) + 2, name === "text" ? 80 : 32);
    return `<col min="${place + 1}" max="${place + 1}" width="${width}" customWidth="1"/>`;
  });
  const rows = lines.map((cells, n) => {
    const attributes = place => `r="${letters[place]}${n + 1}"${n ? "" : ' s="1"'}`;
    return `<row r="${n + 1}">${cells.map((cell, place) => excelCell(cell, attributes(place))).join("")}</row>`;
  });
  return `<worksheet ${SPREADSHEET_XML}><sheetViews><sheetView workbookViewId="0">
    <pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>
    <cols>${widths.join("")}</cols><sheetData>${rows.join("")}</sheetData>
    <autoFilter ref="A1:${letters.at(-1)}${lines.length}"/></worksheet>`;
}

function excelCell(value, attributes) {
  if (value == null) return "";
  if (typeof value === "boolean") return `<c ${attributes} t="b"><v>${Number(value)}</v></c>`;
  if (typeof value === "number") return `<c ${attributes}><v>${value}</v></c>`;
  // XML cannot hold most control characters, so the format spells them as _x001F_. An underscore
  // that would be mistaken for the start of such a spelling is spelt out too.
  const spelt = character => `_x${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}_`;
  const text = value
    .slice(0, EXCEL_CELL_LIMIT)
    .replace(/_(?=x[\da-fA-F]{4}_)|[\0-\x08\x0b-\x1f\ufffe\uffff]/g, spelt)
    .replace(/[&<>]/g, character => `&#${character.charCodeAt(0)};`);
  return `<c ${attributes} t="inlineStr"><is><t xml:space="preserve">${text}</t></is></c>`;
}

/** Returns A for 0, Z for 25, and AA for 26. */
function columnLetters(place) {
  const before = place < 26 ? "" : columnLetters(Math.floor(place / 26) - 1);
  return before + String.fromCharCode(65 + (place % 26));
}

/** Returns the pieces of a zip archive of [name, text] pairs. The names are ASCII. */
async function zip(entries) {
  const [files, directory] = [[], []];
  let offset = 0;
  for (const [name, text] of entries) {
    // The browser's gzip has all that zip needs: a header of 10 bytes, the deflated data, and
    // then its CRC-32 and its original size, of 4 bytes each.
    const stream = new Blob([text]).stream().pipeThrough(new CompressionStream("gzip"));
    const gzip = new Uint8Array(await new Response(stream).arrayBuffer());
    const data = gzip.subarray(10, -8);
    const description = [
      uint16(20, 0, 8, 0, 33), // The version needed, no flags, deflate, and 0:00 on 1980-01-01.
      gzip.subarray(-8, -4),
      uint32(data.length),
      gzip.subarray(-4),
      uint16(name.length, 0),
    ];
    const file = new Blob([uint32(0x04034b50), ...description, name, data]);
    const place = [uint16(0, 0, 0), uint32(0, offset)]; // No comment, disk or attributes.
    files.push(file);
    directory.push(uint32(0x02014b50), uint16(20), ...description, ...place, name);
    offset += file.size;
  }
  const count = entries.length;
  const end = [uint32(0x06054b50), uint16(0, 0, count, count), uint32(new Blob(directory).size, offset)];
  return [...files, ...directory, ...end, uint16(0)];
}

// Zip stores the least significant byte first.
const uint16 = (...numbers) => Uint8Array.from(numbers.flatMap(n => [n, n >>> 8]));
const uint32 = (...numbers) => uint16(...numbers.flatMap(n => [n, n >>> 16]));
