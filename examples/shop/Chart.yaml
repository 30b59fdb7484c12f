apiVersion: v2
name: shop
description: A web shop with a log agent and a database migration, and three mistakes for arch-lint to find
version: 1.4.0
appVersion: "2.8.1"
