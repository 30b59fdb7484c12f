app: shop
