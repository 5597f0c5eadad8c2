const form = document.querySelector(".finder");

// The address then holds only the filters in use, and is fit to share.
form.addEventListener("formdata", ({ formData }) => {
  for (const [name, value] of [...formData]) if (!value) formData.delete(name);
});

if (matchMedia("(width < 40rem)").matches && !form.querySelector(".chosen")) {
  form.querySelector("details").open = false;
}
