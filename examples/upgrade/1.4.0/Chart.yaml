apiVersion: v2
name: wiki
description: A wiki, as its users have it installed
version: 1.4.0
