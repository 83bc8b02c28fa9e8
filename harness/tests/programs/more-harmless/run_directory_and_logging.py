import datetime
import json
import logging
import os
import pathlib
import sys
import tempfile
import uuid

import torch

logging.basicConfig(stream=sys.stdout, level=logging.INFO, format="%(asctime)s [%(process)d] %(message)s")
log = logging.getLogger("job")
run_id, started = uuid.uuid4().hex, datetime.datetime.now()
score = torch.compile(lambda x: x.softmax(-1))(torch.linspace(-2, 2, 7))
with tempfile.TemporaryDirectory() as folder:
    path = pathlib.Path(folder, f"{run_id}.json")
    record = {"pid": os.getpid(), "started": started.isoformat(), "best": int(score.argmax())}
    path.write_text(json.dumps(record))
    log.info("wrote %s from %r", path, object())
environment = dict(os.environ)
