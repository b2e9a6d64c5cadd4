// What this browser remembers. Where storage is forbidden or full, it is remembered until the page closes.

function shelf(open) {
  const unsaved = new Map();
  return {
    get(key) {
      try {
        return unsaved.has(key) ? unsaved.get(key) : JSON.parse(open().getItem(`sudoku-edge ${key}`));
      } catch {
        return null;
      }
    },
    set(key, value) {
      try {
        open().setItem(`sudoku-edge ${key}`, JSON.stringify(value));
        unsaved.delete(key);
      } catch {
        unsaved.set(key, value);
      }
    },
  };
}

export const forBrowser = shelf(() => localStorage);
export const forTab = shelf(() => sessionStorage);
