// The whole registry takes minutes to upload, so show how far it has come.

const uploadForm = document.getElementById("upload-form");

uploadForm?.addEventListener("htmx:xhr:progress", ({ detail: { loaded, total } }) => {
  if (total) Object.assign(uploadForm.querySelector("progress"), { hidden: false, value: loaded / total });
});
uploadForm?.addEventListener("htmx:afterRequest", () => {
  uploadForm.querySelector("progress").hidden = true;
});
