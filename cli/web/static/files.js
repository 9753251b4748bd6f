// Files in and out: uploads, the recap, and the players' map as a picture.
import { play, request, say } from "./requests.js";

const mapFile = document.getElementById("map-file");
const scriptForm = document.querySelector("#script form");

const reporting = (work) => work.catch((error) => say(error.message, true));

/** Upload files, and play the line that begins with `opening` and names the first of them. */
async function upload(opening, files) {
  const most = Number(mapFile.dataset.most);
  for (const [place, file] of files.entries()) {
    if (file.size > most) throw new Error(`${file.name} is larger than the limit of ${most / 2 ** 20} MB.`);
    say(`Reading ${file.name}…`);
    await request(`upload?${new URLSearchParams({ name: file.name })}${place ? "" : "&first"}`, { method: "PUT", body: file });
  }
  await play({ type: "uploaded", opening, file: files[0].name });
}

export const chooseMap = () => mapFile.click();

mapFile.addEventListener("change", async () => {
  if (mapFile.files.length) await reporting(upload("map load", [...mapFile.files]));
  mapFile.value = "";
});

scriptForm.closest("dialog").addEventListener("close", () => scriptForm.reset());

scriptForm.addEventListener("submit", (event) => {
  event.preventDefault();
  const files = [...scriptForm.querySelectorAll("[type=file]")].flatMap((one) => [...one.files]);
  scriptForm.closest("dialog").close();
  reporting(upload("include", files));
});

function save(blob, name) {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export const download = (name) =>
  reporting(
    request(`download/${name}`).then(async (response) => {
      const savedAs = decodeURIComponent(response.headers.get("Content-Disposition").split("''")[1]);
      save(await response.blob(), savedAs);
      say(`Saved ${savedAs}. ${name.includes("-gm") ? "It holds secrets: keep it from players." : "It is safe for players."}`);
    }),
  );

async function playersMap() {
  const image = Object.assign(new Image(), { src: `players-map.svg?${Date.now()}` });
  await image.decode().catch(() => request("players-map.svg")); // on failure, this gets the server's reason
  const canvas = Object.assign(document.createElement("canvas"), { width: image.naturalWidth, height: image.naturalHeight });
  canvas.getContext("2d").drawImage(image, 0, 0);
  return new Promise((done) => canvas.toBlob(done));
}

/**
 * Copy the players' map. The clipboard is asked at once, while the click still grants access. If the browser refuses,
 * the picture is saved instead.
 */
export async function copyMap() {
  const picture = playersMap();
  try {
    await navigator.clipboard.write([new ClipboardItem({ "image/png": picture })]);
    say("The players' map is copied. Paste it into the chat.");
  } catch {
    await reporting(picture.then((blob) => (save(blob, "map.png"), say("The players' map is saved as map.png."))));
  }
}

export const copyText = (text) => reporting(navigator.clipboard.writeText(text).then(() => say("The link is copied.")));
