"""Does what the review page's script does."""

import io
import zipfile
from base64 import b64decode, b64encode
from uuid import uuid4


class Review:
    def __init__(self, client, **files):
        self.client, self.desk = client, ""
        self.desk = self.ask("open")["desk"]
        for name, content in files.items():
            self.add(name.replace("_", "."), content)

    def post(self, route, **body):
        return self.client.post(
            f"/review/{route}", json={"desk": self.desk, "id": uuid4().hex} | body
        )

    def ask(self, route, **body):
        answer = self.post(route, **body)
        assert answer.status_code == 200, answer.text
        return answer.json()

    def take(self, kind, **step):
        return self.ask("step", step={"kind": kind, **step})

    def upload(self, name, content, **more):
        data = content if isinstance(content, bytes) else content.encode()
        return self.ask("upload", name=name, data=b64encode(data).decode(), **more)

    def add(self, name, content, **more):
        self.take("add", files=[file := self.upload(name, content, **more)])
        return file

    def sheets(self):
        files = (one for one in self.ask("view")["files"] if not one["closed"])
        return [self.ask("view", file=one["id"])["sheet"] for one in files]

    def spans(self):
        texts = (text for sheet in self.sheets() for text in sheet["texts"])
        return [
            span | {"place": [text["key"], span["start"], span["end"]]}
            for text in texts
            for span in text["spans"]
        ]

    def place(self, text):
        return next(span["place"] for span in self.spans() if span["text"] == text)

    def decide(self, status, text, **more):
        span = next(span for span in self.spans() if span["text"] == text)
        step = {"place": span["place"], "status": status, "label": span["label"]} | more
        return self.take("settle", **step)

    def download(self, what="masked"):
        answer = self.ask("download", what=what)
        self.notes, data = answer["notes"], b64decode(answer["data"])
        if answer["name"] != "masked.zip":
            return {answer["name"]: data}
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return {name: archive.read(name) for name in archive.namelist()}

    def masked(self):
        return [data.decode() for data in self.download().values()]
