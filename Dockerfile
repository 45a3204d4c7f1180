FROM python:3.13-slim

# For builds behind a mirror of the model hub.
ARG HF_ENDPOINT HF_HUB_ETAG_TIMEOUT HF_HUB_DOWNLOAD_TIMEOUT
ENV TRIAGE_MODEL_DIR=/opt/triage/model

COPY requirements/action.txt /opt/triage/requirements.txt
# Of AWS's service descriptions only those for signing in are needed.
RUN pip install --no-cache-dir --disable-pip-version-check --root-user-action ignore --quiet \
      --require-hashes --only-binary :all: --no-compile -r /opt/triage/requirements.txt \
 && cd /usr/local/lib/python3.13/site-packages \
 && find botocore/data -mindepth 1 -maxdepth 1 -type d ! -name 'sts' ! -name 'sso*' ! -name 'signin' -exec rm -r {} + \
 && rm -r hf_xet*

COPY triage /usr/local/lib/python3.13/site-packages/triage
COPY entrypoint.py /opt/triage/

# The base image ships no bytecode, and each run starts from a fresh container.
RUN python -I -c "from triage.evidence.issues.embedding import *; fetch_model(default_model_folder())" \
 && (cd /usr/local/lib/python3.13/site-packages && rm -r huggingface_hub* fsspec*) \
 && python -m compileall -q -f -j 0 --invalidation-mode unchecked-hash \
      -x '/(tests?|idlelib|tkinter|turtledemo|pip|onnxruntime/(transformers|tools|quantization))/' \
      /usr/local/lib/python3.13

# No shell, which would drop inputs with a hyphen. -I keeps the user's checkout off the import path.
ENTRYPOINT ["python", "-I", "-u", "/opt/triage/entrypoint.py"]
