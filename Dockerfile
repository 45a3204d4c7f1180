FROM python:3.13-slim

# For builds behind a mirror of the model hub.
ARG HF_ENDPOINT HF_HUB_ETAG_TIMEOUT HF_HUB_DOWNLOAD_TIMEOUT
ENV TRIAGE_MODEL_DIR=/opt/triage/model

COPY requirements/action.txt /opt/triage/requirements.txt
COPY entrypoint.py /opt/triage/
COPY triage /usr/local/lib/python3.13/site-packages/triage

# One step, since a file that a later layer deletes is still downloaded.
RUN export PYTHONDONTWRITEBYTECODE=1 \
 && pip install --no-cache-dir --disable-pip-version-check --root-user-action ignore --quiet \
      --require-hashes --only-binary :all: --no-compile -r /opt/triage/requirements.txt \
 && cd /usr/local/lib/python3.13/site-packages \
 && python -c "from triage.search.issues.embedding import *; fetch_model(default_model_folder())" \
 # The hub's client has done its work, and the action has no command line.
 && rm -r hf_xet* huggingface_hub* fsspec* tqdm* click* typer* shellingham* rich* pygments* \
 # Of AWS's service descriptions, only those for signing in are needed.
 && find botocore/data -mindepth 1 -maxdepth 1 -type d ! -name 'sts' ! -name 'sso*' ! -name 'signin' -exec rm -r {} + \
 # The runtime's copy for C programs, the tools that convert models with protobuf, and numpy's tests and headers.
 && rm -r onnxruntime/capi/libonnxruntime.so* onnxruntime/transformers onnxruntime/tools onnxruntime/quantization \
      google/protobuf google/_upb protobuf-* numpy/f2py numpy/_core/include \
 && find numpy -type d -name tests -prune -exec rm -r {} + \
 # The base image ships no bytecode, and each run starts from a fresh container.
 && python -m compileall -q -f -j 0 --invalidation-mode unchecked-hash \
      -x '/(tests?|idlelib|tkinter|turtledemo|pydoc_data|pip|ensurepip|_pyrepl|venv|curses|xmlrpc|pyasn1_modules)/' /usr/local/lib/python3.13

# No shell, which would drop inputs with a hyphen. -I keeps the user's checkout off the import path.
ENTRYPOINT ["python", "-I", "-u", "/opt/triage/entrypoint.py"]
