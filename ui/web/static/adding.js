// Files that are dropped or chosen are copied into the library, with their folders' names and their sidecars.
const isSidecar = (name) => /\.(xmp|json)$/i.test(name);

async function filesIn(entry) {
  if (entry.isFile) return [[entry.fullPath.slice(1), await new Promise((resolve, reject) => entry.file(resolve, reject))]];
  const [reader, files] = [entry.createReader(), []];
  for (let entries; (entries = await new Promise((resolve, reject) => reader.readEntries(resolve, reject))).length; )
    for (const inner of entries) if (!inner.name.startsWith(".")) files.push(...(await filesIn(inner)));
  return files;
}

async function upload(files) {
  const [largest, problems] = [+find("[data-largest-drop]").dataset.largestDrop, []];
  const photos = files.filter(([name]) => !isSidecar(name));
  let added = 0;
  for (const [done, [name, file]] of [...files.filter(([name]) => isSidecar(name)), ...photos].entries()) {
    notify(`Copying ${done + 1} of ${files.length}…`);
    try {
      if (file.size > largest) throw new Error(`${name}: it is over the limit of ${largest / 2 ** 20} MB. Add its folder instead.`);
      await request(`change/drop?name=${encodeURIComponent(name)}`, { method: "POST", body: file });
      added += !isSidecar(name);
    } catch (error) {
      if (!/metadata\.json$/i.test(name)) problems.push(error.message);
    }
  }
  if (added) document.activeElement.blur(); // or a half-typed path would keep the view from following
  const rest = problems.length > 3 ? [`And ${problems.length - 3} more.`] : [];
  notify([`Added ${added} of ${photos.length}.`, ...problems.slice(0, 3), ...rest].join(" "));
}
