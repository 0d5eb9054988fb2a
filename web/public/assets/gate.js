// A browser does not send the part of an address after "#", which names the view. So the sign-in form gets it here.
const next = document.querySelector("input[name=next]");
if (next && !next.value.includes("#")) next.value += location.hash;
