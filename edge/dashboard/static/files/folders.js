// A dropped folder stands for the files in it, at any depth, in the order of their names.

const byName = (one, other) => one.name.localeCompare(other.name, undefined, { numeric: true });
const isOwn = ({ name }) => !/^\.|^(thumbs\.db|desktop\.ini)$/i.test(name); // The system puts the others there.

/** A browser lists a folder a part at a time. */
async function entriesOf(reader) {
  const some = await new Promise(reader.readEntries.bind(reader));
  return some.length ? [...some, ...(await entriesOf(reader))] : [];
}

async function filesOf(entry) {
  if (entry.isFile) return [await new Promise(entry.file.bind(entry))];
  const entries = (await entriesOf(entry.createReader())).filter(isOwn).sort(byName);
  return (await Promise.all(entries.map(filesOf))).flat();
}

/** A folder that is empty or cannot be listed goes on as itself, and is refused by its name. */
export async function droppedFiles({ items }) {
  const dropped = [...items].filter(({ kind }) => kind === "file");
  const lists = dropped.map(async (item) => {
    const [file, entry] = [item.getAsFile(), item.webkitGetAsEntry()];
    const within = entry?.isDirectory ? await filesOf(entry).catch(() => []) : [];
    return within.length ? within : [file];
  });
  return (await Promise.all(lists)).flat();
}
