// Sphinx fetches each page that it found, to quote it. From a folder, a browser refuses that.
window.fetch = async (address) => new Response(TEXTS[address.split("/").pop()] ?? "");
