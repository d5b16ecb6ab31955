"""Builds small glTF files."""

import io
import json
import struct

import numpy as np
from PIL import Image

TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
COMPONENTS = {"i1": 5120, "u1": 5121, "i2": 5122, "u2": 5123, "u4": 5125, "f4": 5126}
SQUARE = [(-1, -1, 0), (1, -1, 0), (-1, 1, 0), (1, 1, 0)]
SQUARE_UVS = [(0, 1), (1, 1), (0, 0), (1, 0)]
STRIP = 5


def image_bytes(rows, form="PNG", **options):
    file = io.BytesIO()
    Image.fromarray(np.array(rows, "u1")).save(file, form, **options)
    return file.getvalue()


def unlit(color=(1, 1, 1, 1), texture=None, **more):
    base = {"baseColorFactor": color, **({"baseColorTexture": texture} if texture else {})}
    return {"pbrMetallicRoughness": base, "extensions": {"KHR_materials_unlit": {}}, **more}


class Gltf:
    def __init__(self):
        self.json = {"asset": {"version": "2.0"}}
        self.bytes = b""

    def add(self, kind, **item):
        self.json.setdefault(kind, []).append(item)
        return len(self.json[kind]) - 1

    def view(self, data):
        index = self.add("bufferViews", buffer=0, byteOffset=len(self.bytes), byteLength=len(data))
        self.bytes += data + b"\0" * (-len(data) % 4)
        return index

    def accessor(self, rows, kind="f4", **more):
        values = np.array(rows, kind).reshape(len(rows), -1)
        return self.add("accessors", bufferView=self.view(values.tobytes()), count=len(rows),
                        componentType=COMPONENTS[kind], type=TYPES[values.shape[1]], **more)

    def texture(self, rows, **sampler):
        image = self.add("images", bufferView=self.view(image_bytes(rows)), mimeType="image/png")
        return self.add("textures", source=image, sampler=self.add("samplers", magFilter=9728, **sampler))

    def square(self, material=None, targets=(), **attributes):
        """Adds a mesh from -1 to 1 in x and y."""
        attributes = {"POSITION": self.accessor(SQUARE), "TEXCOORD_0": self.accessor(SQUARE_UVS),
                      **attributes}
        primitive = {"attributes": attributes, "mode": STRIP, "targets": targets,
                     "material": self.add("materials", **(material or unlit()))}
        return self.add("meshes", primitives=[primitive])

    def animate(self, node, path, times, values, interpolation="LINEAR"):
        sampler = {"input": self.accessor(times), "output": self.accessor(values),
                   "interpolation": interpolation}
        self.add("animations", samplers=[sampler],
                 channels=[{"sampler": 0, "target": {"node": node, "path": path}}])

    def glb(self):
        text = json.dumps({"buffers": [{"byteLength": len(self.bytes)}], **self.json}).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text
        chunks += struct.pack("<I4s", len(self.bytes), b"BIN") + self.bytes
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks
