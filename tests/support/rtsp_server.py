"""GStreamer's RTSP server, showing a JPEG file as H.264 behind a digest login. Debian's own Python runs it.

rtsp_server.py PORT FILE USER PASSWORD [CERTIFICATE KEY]
"""

import sys

import gi

gi.require_version("Gst", "1.0")
gi.require_version("GstRtspServer", "1.0")
from gi.repository import Gio, GLib, Gst, GstRtsp, GstRtspServer  # noqa: E402

port, file, user, password, *tls = sys.argv[1:]
Gst.init(None)

factory = GstRtspServer.RTSPMediaFactory()
factory.set_launch(
    f'( multifilesrc location="{file}" caps=image/jpeg,framerate=10/1 ! jpegdec ! videoconvert'
    " ! video/x-raw,format=RGB ! videoconvert ! video/x-raw,format=I420,colorimetry=bt601"
    " ! x264enc tune=zerolatency speed-preset=ultrafast key-int-max=10 threads=1 ! rtph264pay name=pay0 )"
)
permissions = GstRtspServer.RTSPPermissions()
for right in ("media.factory.access", "media.factory.construct"):
    permissions.add_permission_for_role("viewer", right, True)
factory.set_permissions(permissions)

token = GstRtspServer.RTSPToken()
token.set_string("media.factory.role", "viewer")
auth = GstRtspServer.RTSPAuth()
auth.set_supported_methods(GstRtsp.RTSPAuthMethod.DIGEST)
auth.add_digest(user, password, token)
if tls:
    auth.set_tls_certificate(Gio.TlsCertificate.new_from_files(*tls))

server = GstRtspServer.RTSPServer(address="127.0.0.1", service=port)
server.set_auth(auth)
server.get_mount_points().add_factory("/live", factory)
server.attach(None)
GLib.MainLoop().run()
