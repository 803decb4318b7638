// Reloads the page when the preview's state is no longer the one that this script's address names.
import { whenSiteChanges } from "./changes.js";

const shown = new URL(import.meta.url).search.slice(1);

whenSiteChanges((state) => {
  if (state !== shown) location.reload();
});
