# Build from the project's root: docker build -f deploy/Dockerfile -t tocsin .
FROM python:3.11-slim AS build
RUN python -m venv /opt/tocsin
COPY requirements.lock /src/
RUN /opt/tocsin/bin/pip install --no-cache-dir -r /src/requirements.lock
COPY . /src
RUN /opt/tocsin/bin/pip install --no-cache-dir --no-deps /src

FROM python:3.11-slim
RUN useradd --uid 10001 --user-group tocsin && install -d -o tocsin -g tocsin -m 700 /data
COPY --from=build /opt/tocsin /opt/tocsin
ENV PATH=/opt/tocsin/bin:$PATH TOCSIN_DATA_DIR=/data MPLCONFIGDIR=/tmp
USER 10001
WORKDIR /data
EXPOSE 8750
ENTRYPOINT ["tocsin"]
CMD ["run"]
