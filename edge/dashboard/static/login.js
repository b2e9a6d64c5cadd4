// The QR code on a device's screen leads here with #code=…, which a browser sends to no server by itself.

function signInByCode() {
  const code = new URLSearchParams(location.hash.slice(1)).get("code");
  if (!code) return;
  history.replaceState(null, "", location.pathname);
  const form = document.getElementById("invited");
  form.elements.code.value = code;
  form.submit();
}

addEventListener("hashchange", signInByCode);
signInByCode();
