FROM maven:3-eclipse-temurin-25 AS build
COPY . /src
RUN /src/scripts/package \
 && mkdir /opt/larder && tar -xzf /src/target/dist/*.tar.gz -C /opt/larder --strip-components=1

FROM debian:13-slim
COPY --from=build /opt/larder /opt/larder
# Protected mode still refuses clients outside the container until there is a password.
RUN groupadd --gid 999 larder && useradd --system --uid 999 --gid 999 larder \
 && install -d -o larder -g larder /data /etc/larder \
 && sed 's/^bind .*/bind * -::*/' /opt/larder/etc/larder.conf >/etc/larder/larder.conf \
 && ln -s /opt/larder/bin/larder /usr/local/bin/larder
# By number, so that Kubernetes can tell that it is not root.
USER 999:999
WORKDIR /data
VOLUME /data
EXPOSE 6379
ENTRYPOINT ["larder", "/etc/larder/larder.conf"]
